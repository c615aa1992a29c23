const aws = require("@pulumi/aws");
const network = require("./network");
const { owner = "audit", zone } = network;
new aws.cloudwatch.LogGroup("flow-logs", { tags: { Owner: owner, Zone: zone } });
exports.tags = () => ({ Owner: network.owner, Auditor: owner });
