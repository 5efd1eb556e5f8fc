# What your own text costs in each language. From the clone:
#   snakemake --cores 4 --configfile config/examples/tickets.yaml
# The tickets are invented, and were written and translated by a model.
studies: [languages]
corpora:
  udhr: null
  django: null
  lighthouse: null
  scratch: null
  osm_help: null
  tickets:
    path: config/examples/tickets.csv
    text: body
    language: lang
    unit: id
    reference: en
