config:
  aws:region: eu-west-1
  rare-paths:n: "+07"
