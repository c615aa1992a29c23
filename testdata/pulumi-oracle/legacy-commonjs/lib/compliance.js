const defaults = require("./defaults.js");
defaults.tags = Object.assign({}, defaults.tags, { Compliance: "pci" });
defaults.issue();
