config:
  aws:region: eu-west-1
  release-pipeline:approver: morgan
