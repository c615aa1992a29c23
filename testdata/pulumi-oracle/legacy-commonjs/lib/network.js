const aws = require("@pulumi/aws");
exports.zone = "core";
const audit = require("./audit");
exports.owner = "network";
exports.vpc = new aws.ec2.Vpc("core", { cidrBlock: "10.0.0.0/16", tags: audit.tags() });
