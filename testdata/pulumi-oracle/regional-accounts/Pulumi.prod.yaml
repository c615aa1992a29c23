config:
  aws:region: eu-west-1
  aws:defaultTags:
    tags:
      Account: main
      Owner: cloud
