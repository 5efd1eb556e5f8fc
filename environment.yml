# Snakemake is not on conda-forge, so conda gives Python and pip gives the rest.
name: token-almanac
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - pip
  - pip:
      - -r requirements.txt
