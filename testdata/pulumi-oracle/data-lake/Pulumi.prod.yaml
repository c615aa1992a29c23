config:
  aws:region: eu-west-1
  data-lake:retention: "030"
  data-lake:extra: "Team=data, Tier=gold,Empty="
  data-lake:pii: "false"
