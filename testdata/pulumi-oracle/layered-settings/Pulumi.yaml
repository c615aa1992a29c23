name: layered-settings
runtime: nodejs
config:
  retention:
    type: integer
    default: 14
  finance:center:
    value: "0042"
