# Which tokenizer each model uses, and the evidence. `-t MODEL`, the prices and the page read this.
# docs/tokenizers.md describes the keys. Without evidence, give no `tokenizer:`.
# "Recorded bills" are API replies from projects' test recordings: see docs/requests.md.

# Each maker's newest known tokenizer. It is the fallback for a model whose own is unknown, and the
# successor of any other. Update it whenever a maker's new tokenizer enters the catalogue.
newest_tokenizers:
  OpenAI: o200k_base
  Anthropic: claude4_7
  Google: gemma4
  Mistral AI: tekken
  Meta: llama4
  Alibaba Cloud: qwen3_5
  DeepSeek: deepseek_v4
  Moonshot AI: kimi
  Z.ai: glm5
  Microsoft: phi4
  Cohere: command_a

families:
- maker: OpenAI
  provider: openai
  tokenizer: o200k_base
  evidence: OpenAI's tiktoken maps the name to it
  models: # tiktoken knows the older ones, and those that are left out here
    gpt-5.6-sol:
      <<: &922k {input_limit: 922000, input_limit_source: &litellm "litellm 1.114.2, which cites the provider"}
      title: GPT-5.6 Sol
      aliases: [gpt-5.6]
      evidence: OpenAI's tiktoken maps the name to it, and a recorded bill for 4,014 tokens of text agrees
    gpt-5.6-terra: {<<: *922k, title: GPT-5.6 Terra}
    gpt-5.6-luna: {<<: *922k, title: GPT-5.6 Luna}
    gpt-5.5: GPT-5.5
    gpt-5.4: GPT-5.4
    gpt-5.4-mini:
      <<: &272k {input_limit: 272000, input_limit_source: *litellm}
      title: GPT-5.4 mini
    gpt-5.2: {<<: *272k, title: GPT-5.2}
    gpt-5.1: {<<: *272k, title: GPT-5.1}
    gpt-5:
      title: GPT-5
      input_limit: 272000
      input_limit_source: the API's refusal, quoted in github.com/cline/cline/issues/5474
    gpt-5-mini: {<<: *272k, title: GPT-5 mini}
    gpt-5-nano: {<<: *272k, title: GPT-5 nano}
    gpt-4.1: GPT-4.1
    gpt-4.1-mini: GPT-4.1 mini
    gpt-4.1-nano: GPT-4.1 nano
    gpt-4o: GPT-4o
    gpt-4o-mini: GPT-4o mini
    gpt-4-turbo: {title: GPT-4 Turbo, tokenizer: cl100k_base}
    # These have the ordinary tokens of o200k_base, so it is not their successor.
    gpt-oss-120b: {title: gpt-oss-120b, tokenizer: gpt_oss, successor: null, provider: groq, priced_as: openai/gpt-oss-120b}
    gpt-oss-20b: {title: gpt-oss-20b, tokenizer: gpt_oss, successor: null, provider: groq, priced_as: openai/gpt-oss-20b}
- maker: OpenAI
  provider: openai
  evidence: tiktoken 0.14.0 doesn't list it
  models:
    gpt-6.3-astra: {title: GPT-6.3 Astra, newest: true}
    gpt-6.2-astra: GPT-6.2 Astra
    gpt-6.2-sol: GPT-6.2 Sol
    gpt-6.1-sol: GPT-6.1 Sol
    gpt-6.1-terra: GPT-6.1 Terra
    gpt-6-astra: {<<: *922k, title: GPT-6 Astra}
    gpt-6-sol: GPT-6 Sol
    gpt-6-luna: GPT-6 Luna
    gpt-6-cyber: GPT-6 Cyber
    gpt-6-rosalind: GPT-6 Rosalind
    gpt-6.3-astra-law: {title: GPT-6.3 Astra Law, provider: null}
    gpt-6.2-astra-law: GPT-6.2 Astra Law
    gpt-6.3-astra-healthcare: {title: GPT-6.3 Astra Healthcare, provider: null}
    gpt-6.2-astra-healthcare: GPT-6.2 Astra Healthcare
    gpt-6.2-sol-healthcare: GPT-6.2 Sol Healthcare
    gpt-6.1-sol-healthcare: GPT-6.1 Sol Healthcare
    gpt-6.1-terra-healthcare: {title: GPT-6.1 Terra Healthcare, provider: null}
    gpt-6-astra-healthcare: GPT-6 Astra Healthcare
    gpt-6-luna-healthcare: {title: GPT-6 Luna Healthcare, provider: null}
    gpt-rosalind-research: GPT Rosalind Research
    gpt-daybreak-blue-latest: {title: GPT Daybreak Blue, provider: null}
    gpt-daybreak-red-latest: {title: GPT Daybreak Red, provider: null}
    gpt-audio: GPT Audio
    gpt-audio-mini: GPT Audio mini
    codex-mini: Codex mini
    computer-use-preview: Computer Use

- maker: Anthropic
  provider: anthropic
  tokenizer: claude4_7
  evidence: ctok 1.3.0 reproduces Anthropic's recorded counts for this family
  models:
    claude-fable-5: Claude Fable 5
    claude-opus-5: Claude Opus 5
    claude-sonnet-5: Claude Sonnet 5
    claude-opus-4-8: Claude Opus 4.8
    claude-opus-4-7: Claude Opus 4.7
- maker: Anthropic
  provider: anthropic
  tokenizer: claude3
  evidence: ctok 1.3.0 reproduces Anthropic's recorded counts for this family
  models:
    claude-opus-4-6: Claude Opus 4.6
    claude-sonnet-4-6: Claude Sonnet 4.6
    claude-opus-4-5: Claude Opus 4.5
    claude-sonnet-4-5: Claude Sonnet 4.5
    claude-haiku-4-5: Claude Haiku 4.5
    claude-opus-4-1: Claude Opus 4.1
    claude-opus-4-0: {title: Claude Opus 4, aliases: [claude-opus-4]}
    claude-sonnet-4-0: {title: Claude Sonnet 4, aliases: [claude-sonnet-4]}
    claude-3-7-sonnet: Claude 3.7 Sonnet
    claude-3-5-sonnet: Claude 3.5 Sonnet
    claude-3-5-haiku: Claude 3.5 Haiku
    claude-3-opus: Claude 3 Opus
    claude-3-sonnet: Claude 3 Sonnet
    claude-3-haiku: Claude 3 Haiku
    claude-2:
      title: Claude 2
      aliases: [claude-2-0, claude-2-1]
      tokenizer: claude_legacy
      evidence: Anthropic's SDK shipped it for the models before Claude 3
- maker: Anthropic
  provider: anthropic
  evidence: ctok 1.3.0 was not measured on it
  models:
    claude-fable-5-2: {title: Claude Fable 5.2, newest: true}
    claude-mythos-5-2: Claude Mythos 5.2
    claude-fable-5-1: Claude Fable 5.1
    claude-mythos-5-1: {title: Claude Mythos 5.1, provider: null}
    claude-mythos-5: {title: Claude Mythos 5, provider: null}
    claude-opus-5-6: {title: Claude Opus 5.6, provider: null}
    claude-sonnet-5-6: {title: Claude Sonnet 5.6, provider: null}
    claude-opus-5-5: Claude Opus 5.5
    claude-sonnet-5-5: Claude Sonnet 5.5
    claude-haiku-5-5: Claude Haiku 5.5

- maker: Google
  provider: google
  tokenizer: gemma4
  evidence: Google's SDK (google-genai 3.12.0) counts it with Gemma 4's vocabulary
  models:
    gemini-3.6-flash: {title: Gemini 3.6 Flash, evidence: "one recorded bill, of 168 tokens, agrees"}
    gemini-3.5-flash: Gemini 3.5 Flash
    gemini-3.1-pro-preview:
      <<: &1m {window: 1048576, window_source: *litellm}
      title: Gemini 3.1 Pro
    gemini-3.1-flash-lite: Gemini 3.1 Flash-Lite
- maker: Google
  provider: google
  tokenizer: gemma4
  evidence: Google's SDK (google-genai 3.12.0) counts it with Gemma 3's vocabulary, which counts as Gemma 4's
  models:
    gemini-3-pro-preview: Gemini 3 Pro
    gemini-3-flash-preview: Gemini 3 Flash
    gemini-2.5-pro: {<<: *1m, title: Gemini 2.5 Pro}
    gemini-2.5-flash: Gemini 2.5 Flash
    gemini-2.5-flash-lite: Gemini 2.5 Flash-Lite
    gemini-2.0-flash: Gemini 2.0 Flash
    gemini-2.0-flash-lite: Gemini 2.0 Flash-Lite
- maker: Google
  provider: google
  evidence: Google's SDK (google-genai 3.12.0) names no vocabulary for it
  models:
    gemini-4-carbon: {title: Gemini 4 Carbon, newest: true}
    gemini-4-argon: Gemini 4 Argon
    gemini-4-neon: Gemini 4 Neon
    gemini-4-hydrogen: Gemini 4 Hydrogen
    gemini-3.8-flash: Gemini 3.8 Flash
    gemini-3.7-flash: Gemini 3.7 Flash
    gemini-3.5-flash-lite: Gemini 3.5 Flash-Lite
    gemini-3.1-flash-lite-image: Gemini 3.1 Flash-Lite Image
    gemini-2.5-flash-image: Gemini 2.5 Flash Image
    gemini-2.5-flash-preview-tts: Gemini 2.5 Flash TTS
- maker: Google
  evidence: Google moves the name from model to model
  models:
    gemini-pro-latest: Gemini Pro
    gemini-flash-latest: Gemini Flash
    gemini-flash-lite-latest: Gemini Flash-Lite
- maker: Google
  provider: google
  tokenizer: gemma
  evidence: Google's Vertex AI SDK (vertexai.tokenization) counts it with this file
  models: {gemini-1.5-pro: Gemini 1.5 Pro, gemini-1.5-flash: Gemini 1.5 Flash}
- maker: Google
  evidence: Google's maxtext ships the file for this family
  models:
    gemma-4: {title: Gemma 4, tokenizer: gemma4, aliases: [gemma-4-31b-it, gemma-4-26b-a4b-it, gemma-4-e4b-it]}
    gemma-3: {title: Gemma 3, tokenizer: gemma3, successor: null, aliases: [gemma-3-27b-it, gemma-3-12b-it, gemma-3-4b-it]}
    gemma-2: {title: Gemma 2, tokenizer: gemma, aliases: [gemma-2-27b-it, gemma-2-9b-it]}

- maker: Mistral AI
  provider: mistral
  evidence: Mistral's mistral-common maps the model to it
  models:
    mistral-large-2512:
      title: Mistral Large 3
      aliases: [mistral-large-3, mistral-large-3-675b-instruct]
      tokenizer: tekken
      evidence: a recorded bill for 2,294 tokens of text agrees, from July 2026, when mistral-large-latest was this model
    mistral-nemo:
      title: Mistral NeMo
      aliases: [open-mistral-nemo, open-mistral-nemo-2407]
      tokenizer: tekken
      window: 128000
      window_source: *litellm
    ministral-8b-2410: {title: Ministral 8B, tokenizer: tekken}
    pixtral-12b: {title: Pixtral 12B, tokenizer: tekken, aliases: [pixtral-12b-2409]}
    mistral-large-2411: {title: Mistral Large 2.1, tokenizer: mistral_v7}
    mistral-large-2407: {title: Mistral Large 2, tokenizer: mistral_v3}
    mixtral-8x22b-instruct: {title: Mixtral 8x22B, tokenizer: mistral_v3, aliases: [open-mixtral-8x22b-2404]}
    mixtral-8x7b:
      title: Mixtral 8x7B
      aliases: [open-mixtral-8x7b, mixtral-8x7b-instruct]
      tokenizer: mistral_v1
      evidence: Mistral's mistral-common maps it, as mistral-small-2312, to a file with the same ordinary tokens
- maker: Mistral AI
  provider: mistral
  tokenizer: tekken
  evidence: all 32 recorded bills agree to the token, and at most 24 do with any of eight other tokenizers
  models:
    ministral-14b-2512: {title: Ministral 3 14B, aliases: [ministral-3-14b-instruct]}
    ministral-8b-2512: {title: Ministral 3 8B, aliases: [ministral-3-8b-instruct]}
    ministral-3b-2512: {title: Ministral 3 3B, aliases: [ministral-3-3b-instruct]}
# These names move from model to model, so they have no price.
- maker: Mistral AI
  tokenizer: tekken
  evidence: recorded bills agree, though Mistral may since have moved the name to another model
  models:
    mistral-large-latest: Mistral Large
    mistral-medium-latest: Mistral Medium
    mistral-small-latest: Mistral Small
    ministral-14b-latest: Ministral 14B
    ministral-8b-latest: Ministral 8B
    ministral-3b-latest: Ministral 3B
    mistral-vibe-cli-latest: Mistral Vibe
- maker: Mistral AI
  provider: mistral
  evidence: mistral-common 1.13.1 doesn't list it
  models:
    mistral-large-4: {title: Mistral Large 4, newest: true}
    mistral-medium-3-5: {title: Mistral Medium 3.5, aliases: [mistral-medium-3.5, mistral-medium-2604]}
    mistral-small-2603: Mistral Small 4
    codestral-2508: Codestral 2508

- maker: Meta
  provider: groq
  evidence: Meta's llama-models ships the file for this family
  models:
    llama-4-maverick:
      title: Llama 4 Maverick
      tokenizer: llama4
      priced_as: meta-llama/llama-4-maverick-17b-128e-instruct
      aliases: [llama-4-maverick-17b-instruct, llama-4-maverick-17b-128e-instruct, llama-4-maverick-17b-128e-instruct-fp8]
    llama-4-scout:
      <<: &128k {window: 128000, window_source: "genai-prices 0.4.0, whose name for it ends in 128k"}
      title: Llama 4 Scout
      tokenizer: llama4
      priced_as: meta-llama/llama-4-scout-17b-16e-instruct
      aliases: [llama-4-scout-17b-instruct, llama-4-scout-17b-16e-instruct]
    llama-3.3-70b:
      <<: *128k
      title: Llama 3.3 70B
      tokenizer: llama3
      priced_as: llama-3.3-70b-versatile
      aliases: [llama-3.3-70b-versatile, llama-3.3-70b-instruct, llama-3.3-70b-instruct-turbo]
    llama-3.1-8b:
      <<: *128k
      title: Llama 3.1 8B
      tokenizer: llama3
      priced_as: llama-3.1-8b-instant
      aliases: [llama-3.1-8b-instant, llama-3.1-8b-instruct]
    llama-4: {title: Llama 4, tokenizer: llama4, provider: null}
    llama-3: {title: Llama 3, tokenizer: llama3, provider: null, aliases: [llama-3.1, llama-3.2, llama-3.3]}
    llama-3.2-3b-instruct: {title: Llama 3.2 3B, tokenizer: llama3, provider: null}
    llama-3.2-1b-instruct: {title: Llama 3.2 1B, tokenizer: llama3, provider: null}
    llama-3.1-70b-instruct: {title: Llama 3.1 70B, tokenizer: llama3, provider: null}
    llama-2: {title: Llama 2, tokenizer: llama2, provider: null}
- maker: Meta
  provider: meta
  evidence: llama-models 0.3.0 doesn't list it
  models:
    muse-spark-1.3: {title: Muse Spark 1.3, newest: true}

- maker: Alibaba Cloud
  tokenizer: qwen
  evidence: it counts as Qwen3's own tokenizer.json does on all 513 UDHR texts
  models:
    qwen3: {title: Qwen3, aliases: [qwen3-0.6b, qwen3-1.7b, qwen3-4b, qwen3-8b, qwen3-14b, qwen3-30b-a3b]}
    qwen3-235b-a22b:
      title: Qwen3 235B
      provider: fireworks
      priced_as: accounts/fireworks/models/qwen3-235b-a22b
    qwen3-32b: {title: Qwen3 32B, provider: groq, priced_as: qwen/qwen3-32b}
- maker: Alibaba Cloud
  tokenizer: qwen3_5
  evidence: &hub its Hub repository holds that file, by the hashes that other projects pin
  models:
    qwen3.5: {title: Qwen3.5, aliases: [qwen3.5-0.8b, qwen3.5-9b, qwen3.5-27b, qwen3.5-35b-a3b]}
    qwen3.6-27b: Qwen3.6 27B
- maker: Alibaba Cloud
  provider: fireworks
  evidence: dashscope 2.0.2 ships no vocabulary for it
  models:
    qwen4-max:
      title: Qwen 4 Max
      newest: true
      priced_as: accounts/fireworks/models/qwen4-max
      window: 262144
      window_source: *litellm

- maker: DeepSeek
  provider: deepseek
  tokenizer: deepseek_v4
  evidence: *hub
  models:
    deepseek-v4-pro: DeepSeek V4 Pro
    deepseek-v4-flash: {title: DeepSeek V4 Flash, provider: null} # DeepSeek bills V4.1 under this name
- maker: Moonshot AI
  provider: moonshotai
  tokenizer: kimi
  evidence: *hub
  models: {kimi-k3.1-pro: Kimi K3.1 Pro, kimi-k3: Kimi K3, kimi-k2.6: Kimi K2.6, kimi-k2.5: Kimi K2.5}
- maker: Z.ai
  provider: zai
  tokenizer: glm5
  evidence: *hub
  models: {glm-5.3: GLM-5.3, glm-5.3-flash: GLM-5.3 Flash, glm-5.2: GLM-5.2}
- maker: Microsoft
  tokenizer: phi4
  evidence: &own the file comes from this model's own Hub repository
  models: {phi-4: Phi-4}
- maker: Cohere
  provider: cohere
  tokenizer: command_a
  evidence: *own
  models:
    command-a: {title: Command A, aliases: [command-a-03-2025]}
