# Snakemake is not on conda-forge, so conda gives Python and pip gives the rest. The list is that of
# pyproject.toml, written out because `--sdm conda` reads a copy of this file from another folder.
name: token-almanac
channels:
  - conda-forge
dependencies:
  - python=3.12
  - pip
  - pip:
      - babel==2.19.0
      - fonttools==4.69.1
      - genai-prices==0.4.0
      - iso639-lang==2.6.3
      - langcodes==3.5.2
      - language-data==1.4.0
      - pyyaml==6.0.5
      - sentencepiece==0.2.3
      - simplejson==4.3.0
      - tiktoken==0.14.0
      - tomlkit==0.15.3
      - toon-format==1.2.0
      - unicodedata2==16.0.0
      - datasets>=5.2,<6
      - defusedxml>=0.7
      - filelock>=3.13
      - gigatoken==0.10.0; platform_python_implementation == 'CPython' and (sys_platform == 'linux' or sys_platform == 'darwin' or sys_platform == 'win32') and (platform_machine == 'x86_64' or platform_machine == 'AMD64' or platform_machine == 'aarch64' or platform_machine == 'arm64' or platform_machine == 'ARM64')
      - httpx2>=2
      - huggingface-hub>=2.8,<3
      - jinja2>=3.1
      - lxml>=6
      - matplotlib>=3.8
      - numpy>=2
      - openpyxl>=3.1
      - pandas>=3
      - pathspec>=1,<2
      - pip>=23
      - platformdirs>=4
      - plotly>=7,<8
      - polib>=1.2
      - psutil>=5.9
      - pyarrow>=24
      - pydantic>=2.10,<3
      - regex>=2024.11
      - requests>=2.32
      - snakemake>=9.27,<10
      - tokenizers>=0.23,<1.1
      - tqdm>=4.66
      - wcwidth>=0.2
      - xxhash>=3
      - webencodings>=0.5
