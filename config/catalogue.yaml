# Entries that you turn on by name: `deepseek_v4: true` in a config, or `-t deepseek_v4`.
# Each tokenizer comes from its maker's own package or Hub repository.
#
# `untried: true` stays until the file itself has been loaded and its counts checked. An untried
# entry's hash is the one that several other projects pin. Without one, almanac.lock pins the file
# on first use. Set `share: true` only where the licence lets anyone copy the file.

tokenizers:
  gpt_oss:
    <<: &open {samples: true, share: true}
    title: gpt-oss
    tiktoken: o200k_harmony
    licence: MIT
    credit: OpenAI
    models: [gpt-oss-120b, gpt-oss-20b]
    note: The ordinary tokens of o200k_base, with other special ones.
  gemma:
    <<: &gemma {samples: true, pypi: maxtext==0.2.7, licence: Gemma Terms of Use, credit: Google}
    title: Gemma 1 and 2
    files: maxtext/assets/tokenizers/tokenizer.gemma
    sha256: 61a7b147390c64585d6c3543dd6fc636906c9af3865a5548f27f31aee1d4c8e2
    models: [Gemma, Gemma 2, Gemini 1.5]
  gemma3:
    <<: *gemma
    title: Gemma 3
    files: maxtext/assets/tokenizers/tokenizer.gemma3
    sha256: a96dfa1c296977bd225176202b305aeb29f3f49cc7d54b15bd31e998f91b9736
    models: [Gemma 3]
  llama2:
    samples: true
    title: Llama 2
    hub: meta-llama/Llama-2-7b-hf
    revision: 01c7f73d771dfac7d292323805ebc428287df4f9
    files: tokenizer.model
    sha256: 9e556afd44213b6bd1be2b850ebbbd98f5481437a8021afaf58ee7fb1818d347
    licence: Llama 2 Community License
    credit: Meta
    models: [Llama 2]
    note: Its repository is gated, so it needs HF_TOKEN.
  mistral_v3:
    <<: &mistral {<<: *open, pypi: mistral-common==1.13.1, licence: Apache-2.0, credit: Mistral AI}
    title: Mistral v3
    files: mistral_common/data/mistral_instruct_tokenizer_240323.model.v3
    sha256: 9addc8bdce5988448ae81b729336f43a81262160ae8da760674badab9d4c7d33
    models: [Mistral Large 2, Mixtral 8x22B, Codestral 2405]
  mistral_v7:
    <<: *mistral
    title: Mistral v7
    files: mistral_common/data/mistral_instruct_tokenizer_241114.model.v7
    sha256: 1b968b8dc352f42192367337c78ccc61e1eaddc6d641a579372d4f20694beb7a
    models: [Mistral Large 2.1, Pixtral Large]
  tekken_v13:
    <<: *open
    untried: true
    title: Mistral Tekken v13
    hub: mistralai/Mistral-Large-3-675B-Instruct-2512
    revision: 383ffea2c7d60dfd44ca960e8e691709d4fdb9cd
    files: tekken.json
    sha256: e29d19ea32eb7e26e6c0572d57cb7f9eca0f4420e0e0fe6ae1cf3be94da1c0d6
    licence: Apache-2.0
    credit: Mistral AI
    models: [Mistral Large 3]
  deepseek_v4:
    <<: *open
    title: DeepSeek V4
    hub: deepseek-ai/DeepSeek-V4-Flash
    revision: 60d8d70770c6776ff598c94bb586a859a38244f1
    files: tokenizer.json
    sha256: 8f9f37ca37fdc4f5fd36d5cf4d3b0e8392edb4e894fd10cc0d70b4957c8633cf
    licence: MIT
    credit: DeepSeek
    models: [DeepSeek V4 Flash, DeepSeek V4 Pro]
  qwen3_5:
    <<: *open
    untried: true
    title: Qwen3.5
    hub: Qwen/Qwen3.5-0.8B
    revision: 2fc06364715b967f1860aea9cf38778875588b17
    files: tokenizer.json
    sha256: 5f9e4d4901a92b997e463c1f46055088b6cca5ca61a6522d1b9f64c4bb81cb42
    licence: Apache-2.0
    credit: Alibaba Cloud
    models: [Qwen3.5, Qwen3.6 27B]
  kimi:
    samples: true
    untried: true
    title: Kimi
    hub: moonshotai/Kimi-K3
    revision: 9f62e4e9fffbd0a83ddd60e1c209d828994b3569
    files: tiktoken.model
    sha256: b6c497a7469b33ced9c38afb1ad6e47f03f5e5dc05f15930799210ec050c5103
    licence: Kimi K3 License
    credit: Moonshot AI
    models: [Kimi K2.5, Kimi K2.6, Kimi K3, Kimi K3.1 Pro]
    note: Kimi's own code cuts a text every 400,000 characters, which can add a token at each cut.
  glm5:
    <<: *open
    untried: true
    title: GLM-5
    hub: zai-org/GLM-5.2
    revision: b4734de4facf877f85769a911abafc5283eab3d9
    files: tokenizer.json
    sha256: 19e773648cb4e65de8660ea6365e10acca112d42a854923df93db4a6f333a82d
    licence: MIT
    credit: Z.ai
    models: [GLM-5.2, GLM-5.3]
  phi4:
    <<: *open
    untried: true
    title: Phi-4
    hub: microsoft/phi-4
    revision: 2db69c1c3e91a05d2c64a3185acfbaf36f744e25
    files: tokenizer.json
    licence: MIT
    credit: Microsoft
    models: [Phi-4]
  command_a:
    samples: true
    untried: true
    title: Command A
    hub: CohereLabs/c4ai-command-a-03-2025
    files: tokenizer.json
    credit: Cohere
    models: [Command A]
    note: Its repository is gated, so it needs HF_TOKEN.
  olmo2:
    <<: *open
    title: OLMo 2
    pypi: ai2-olmo==0.6.0
    files: olmo_data/tokenizers/allenai_dolma2.json
    sha256: 3ca996cca8afea58b34e95c353e859333592642a5e51d695d7a6dbbaf692dfe9
    licence: Apache-2.0
    credit: The Allen Institute for AI
    models: [OLMo 2]
  nllb:
    samples: true
    untried: true
    title: NLLB-200
    hub: facebook/nllb-200-distilled-600M
    revision: f8d333a098d19b4fd9a8b18f94170487ad3f821d
    files: tokenizer.json
    sha256: e316b82de11d0f951f370943b3c438311629547285129b0b81dadabd01bca665
    licence: CC-BY-NC-4.0
    credit: Meta
    models: [NLLB-200]
  bloom:
    samples: true
    untried: true
    title: BLOOM
    hub: bigscience/bloom
    revision: 7f10a99ce7c08f03c7719a586cb2cbda1433ac05
    files: tokenizer.json
    sha256: 3fa39cd4b1500feb205bcce3b9703a4373414cafe4970e0657b413f7ddd2a9d3
    licence: BigScience RAIL License 1.0
    credit: BigScience
    models: [BLOOM, BLOOMZ]
  t5:
    <<: *open
    title: T5
    hub: google-t5/t5-small
    revision: df1b051c49625cf57a3d0d8d3863ed4d13564fe4
    files: tokenizer.json
    sha256: d2acde0d8d71dd30a711834b07781b9c89feaac33fd332f60507699282740066
    licence: Apache-2.0
    credit: Google
    models: [T5]

# All are test sets, so a run neither quotes them nor sends them to a provider.
# Their addresses are untried. `almanac fetch NAME --from ARCHIVE` takes a copy.
corpora:
  flores200:
    title: FLORES-200
    reference: eng_Latn
    typical: true
    sources:
      - url: https://dl.fbaipublicfiles.com/nllb/flores200_dataset.tar.gz
        files: "flores200_dataset/devtest/{language}.devtest"
      # The hash is of this copy. That the makers' archive has the same bytes is unverified.
      - url: https://github.com/AleksandarPetrov/tokenization-fairness/archive/365c3f85bdb302fdcf6d389f5f1651e4ef041741.tar.gz
        files: "tokenization-fairness-365c3f85bdb302fdcf6d389f5f1651e4ef041741/flores200_dataset/devtest/{language}.devtest"
    sha256: 34f81d79851a0b53c907f67472ae5275024fd3c1ab07bf7bb71444280be5d7ab
    licence: CC-BY-SA-4.0
    credit: The NLLB team at Meta AI and its translators
    # From their tokenization_lengths_validated.csv: widely spoken languages, and the two most expensive on
    # cl100k_base. They counted the dev and devtest halves together.
    published:
      source: Petrov, La Malfa, Torr and Bibi (2023)
      url: https://github.com/AleksandarPetrov/tokenization-fairness/blob/365c3f85bdb302fdcf6d389f5f1651e4ef041741/assets/tokenization_lengths_validated.csv
      tokens:
        cl100k_base: {
          eng_Latn: 52835, zho_Hans: 101138, zho_Hant: 114977, hin_Deva: 253270, spa_Latn: 81735,
          arb_Arab: 160485, fra_Latn: 84407, ben_Beng: 308325, por_Latn: 78313, rus_Cyrl: 131496,
          ind_Latn: 82006, urd_Arab: 231974, deu_Latn: 83450, jpn_Jpan: 121627, mar_Deva: 267905,
          tel_Telu: 440831, tur_Latn: 101176, tam_Taml: 404265, vie_Latn: 129258,
          kor_Hang: 125737, pes_Arab: 173333, swh_Latn: 103109, tha_Thai: 231995,
          amh_Ethi: 405644, mya_Mymr: 618268, sat_Olck: 676349, shn_Mymr: 795074
        }
        r50k_base: {
          eng_Latn: 52567, zho_Hans: 168850, zho_Hant: 165883, hin_Deva: 392092, spa_Latn: 104549,
          arb_Arab: 231316, fra_Latn: 104971, ben_Beng: 507509, por_Latn: 101774,
          rus_Cyrl: 301727, ind_Latn: 104006, urd_Arab: 331280, deu_Latn: 112600,
          jpn_Jpan: 157858, mar_Deva: 413498, tel_Telu: 688151, tur_Latn: 127797,
          tam_Taml: 819110, vie_Latn: 238544, kor_Hang: 266663, pes_Arab: 279481,
          swh_Latn: 112044, tha_Thai: 475633, amh_Ethi: 409343, mya_Mymr: 887930,
          sat_Olck: 675930, shn_Mymr: 986091
        }
  ntrex:
    title: NTREX-128 news
    reference: eng
    typical: true
    url: https://github.com/MicrosoftTranslator/NTREX/archive/8561f6a622db9edad1217683e5c83daefd8bb2bf.tar.gz
    files:  # not ref-2.spa, a second Spanish translation
      - "NTREX-8561f6a622db9edad1217683e5c83daefd8bb2bf/NTREX-128/newstest2019-src.{language}.txt"
      - "NTREX-8561f6a622db9edad1217683e5c83daefd8bb2bf/NTREX-128/newstest2019-ref.{language}.txt"
      - NTREX-8561f6a622db9edad1217683e5c83daefd8bb2bf/DOCUMENT_IDS.tsv
    clusters: DOCUMENT_IDS.tsv
    sha256: 0326ba264adf8160e1155cb27d7f751ee0748a7afc3a6c4e6dcf933adaac02b9
    licence: CC-BY-SA-4.0
    credit: Federmann, Kocmi and Xin (2022), and their translators
  mgsm:
    title: MGSM's word problems
    reader: mgsm
    reference: en
    typical: true
    url: https://github.com/google-research/url-nlp/archive/452a21ad3dae5668c06ceeac21ff073e1e40f9be.tar.gz
    files: "url-nlp-452a21ad3dae5668c06ceeac21ff073e1e40f9be/**/mgsm_??.tsv"
    sha256: 1ac61debb4df9d89ee26bbfe18b12bbede1d254e3924daeca9ef205fde3c085c
    licence: CC-BY-4.0
    credit: Shi et al. (2022) and their translators, from GSM8K
  # WMT22 has both directions of translation, so it shows what the direction does to a premium.
  # Neither half is pooled into the typical figures. The archive has further pairs and second
  # references, so the files are listed one by one.
  wmt22_from_english:
    <<: &wmt22
      reference: en
      url: https://github.com/wmt-conference/wmt22-news-systems/archive/20240a2e96a50e823ea8cdf37fd8af52547146e3.tar.gz
      licence: None stated by its repository
      credit: The WMT22 organisers (Kocmi et al., 2022) and their translators
    title: WMT22's text written in English, and its translations
    reader: wmt22_from_english
    files:
      - wmt22-news-systems-20240a2e96a50e823ea8cdf37fd8af52547146e3/txt/sources/generaltest2022.en-cs.src.en
      - wmt22-news-systems-20240a2e96a50e823ea8cdf37fd8af52547146e3/txt/references/generaltest2022.en-cs.ref.B.cs
      - wmt22-news-systems-20240a2e96a50e823ea8cdf37fd8af52547146e3/txt/sources/generaltest2022.en-de.src.en
      - wmt22-news-systems-20240a2e96a50e823ea8cdf37fd8af52547146e3/txt/references/generaltest2022.en-de.ref.A.de
      - wmt22-news-systems-20240a2e96a50e823ea8cdf37fd8af52547146e3/txt/sources/generaltest2022.en-ja.src.en
      - wmt22-news-systems-20240a2e96a50e823ea8cdf37fd8af52547146e3/txt/references/generaltest2022.en-ja.ref.A.ja
      - wmt22-news-systems-20240a2e96a50e823ea8cdf37fd8af52547146e3/txt/sources/generaltest2022.en-ru.src.en
      - wmt22-news-systems-20240a2e96a50e823ea8cdf37fd8af52547146e3/txt/references/generaltest2022.en-ru.ref.A.ru
      - wmt22-news-systems-20240a2e96a50e823ea8cdf37fd8af52547146e3/txt/sources/generaltest2022.en-uk.src.en
      - wmt22-news-systems-20240a2e96a50e823ea8cdf37fd8af52547146e3/txt/references/generaltest2022.en-uk.ref.A.uk
      - wmt22-news-systems-20240a2e96a50e823ea8cdf37fd8af52547146e3/txt/sources/generaltest2022.en-zh.src.en
      - wmt22-news-systems-20240a2e96a50e823ea8cdf37fd8af52547146e3/txt/references/generaltest2022.en-zh.ref.A.zh
    sha256: fc8479faa63aa86b97459607c1108dd8451566a1590cf4cae5e80f8c9ecbe513
  wmt22_into_english:
    <<: *wmt22
    title: WMT22's text written in six languages, and its English translations
    reader: wmt22_into_english
    files:
      - wmt22-news-systems-20240a2e96a50e823ea8cdf37fd8af52547146e3/txt/sources/generaltest2022.cs-en.src.cs
      - wmt22-news-systems-20240a2e96a50e823ea8cdf37fd8af52547146e3/txt/references/generaltest2022.cs-en.ref.B.en
      - wmt22-news-systems-20240a2e96a50e823ea8cdf37fd8af52547146e3/txt/sources/generaltest2022.de-en.src.de
      - wmt22-news-systems-20240a2e96a50e823ea8cdf37fd8af52547146e3/txt/references/generaltest2022.de-en.ref.A.en
      - wmt22-news-systems-20240a2e96a50e823ea8cdf37fd8af52547146e3/txt/sources/generaltest2022.ja-en.src.ja
      - wmt22-news-systems-20240a2e96a50e823ea8cdf37fd8af52547146e3/txt/references/generaltest2022.ja-en.ref.A.en
      - wmt22-news-systems-20240a2e96a50e823ea8cdf37fd8af52547146e3/txt/sources/generaltest2022.ru-en.src.ru
      - wmt22-news-systems-20240a2e96a50e823ea8cdf37fd8af52547146e3/txt/references/generaltest2022.ru-en.ref.A.en
      - wmt22-news-systems-20240a2e96a50e823ea8cdf37fd8af52547146e3/txt/sources/generaltest2022.uk-en.src.uk
      - wmt22-news-systems-20240a2e96a50e823ea8cdf37fd8af52547146e3/txt/references/generaltest2022.uk-en.ref.A.en
      - wmt22-news-systems-20240a2e96a50e823ea8cdf37fd8af52547146e3/txt/sources/generaltest2022.zh-en.src.zh
      - wmt22-news-systems-20240a2e96a50e823ea8cdf37fd8af52547146e3/txt/references/generaltest2022.zh-en.ref.A.en
    sha256: fd9a4f0aa97114328bbac4340233740fbabeae2db78bb20911c1d2c0c56aaacd

# Older models. Any other model of data/models.yaml can be turned on by name too.
models: {claude-2: true, gpt-4-turbo: true, mixtral-8x7b: true}
