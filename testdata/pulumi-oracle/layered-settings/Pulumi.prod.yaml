config:
  aws:region: eu-west-1
  layered-settings:public: "false"
  layered-settings:owner: ""
  layered-settings:retention: 0
  layered-settings:extra: "Team = core, Pager=,Cost=a=b"
  layered-settings:service:
    tier: null
    contacts: [kim]
    tags: &tags
      Owner: core
      Build: 12
  layered-settings:overrides:
    <<: *tags
    Owner: oncall
