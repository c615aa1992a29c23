config:
  aws:region: us-east-2
  finance:center: "9"
  layered-settings:service: '{"contacts":[],"tags":{"Owner":"preview","Owner":"author"}}'
  layered-settings:extra: >
    Team=qa
