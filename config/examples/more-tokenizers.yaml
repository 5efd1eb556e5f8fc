# Every table and figure again, with three more tokenizers. The first use pins them in almanac.lock.
tokenizers:
  harmony: {tiktoken: o200k_harmony}
  smollm2: {hub: HuggingFaceTB/SmolLM2-135M-Instruct}
  t5: {hub: google-t5/t5-small}
