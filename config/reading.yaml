# A small model asked about records in four formats. `almanac run --configfile config/reading.yaml`
# takes the replies from the run in reports/reading, and `make reading` asks the model itself.
title: The reading run
description: >-
  One small model, asked the same questions in four formats. A model so small shows the method,
  and says nothing of hosted ones.
reports: reports/reading
defaults: false
studies: [reading]
records:
  airports: true
reading:
  smollm2:
    model: HuggingFaceTB/SmolLM2-360M-Instruct
    base_url: http://127.0.0.1:8765/v1
    records: [airports]
    formats: [csv, toon, json_columnar]
    # What one CPU thread can answer in a quarter of an hour. The model doesn't reason.
    count: 100
    sizes: [3, 6]
    max_tokens: 80
    parallel: 1
    note: >-
      SmolLM2-360M, in 8 bits on Ollama 0.24, is a very small model. It shows the method, and says
      nothing of how hosted models read these formats.
