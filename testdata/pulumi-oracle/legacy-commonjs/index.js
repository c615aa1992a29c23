const aws = require("@pulumi/aws");
const defaults = require("./lib/defaults");
const { tags, issued } = defaults;
require("./lib/network");
require("./lib/compliance");
require("./lib/../lib/compliance.js");

new aws.s3.Bucket("assets", { tags: { ...tags, Issued: String(issued) } });
new aws.s3.Bucket("cards", { tags: { ...defaults.tags, Issued: String(defaults.issue()) } });

require("./lib/site.json").retention.Days = "90";
const site = require("./lib/site");
new aws.cloudwatch.LogGroup("app", { tags: site.retention });

var later = [];
for (var i = 0; i < site.workers.length; i++) {
  var worker = site.workers[i];
  later.push((function (name) {
    return function () { new aws.sqs.Queue(name, { tags: { Worker: worker, Slot: "" + i } }); };
  })(worker));
}
later.forEach(function (make) { make(); });

function Labels(team) { this.Team = team; }
Labels.prototype.Owner = "sre";
function extend(target) {
  for (var n = 1; n < arguments.length; n++) for (var key in arguments[n]) target[key] = arguments[n][key];
  return target;
}
new aws.sns.Topic("extended", { tags: extend({}, new Labels("web"), null, { Pager: "yes" }) });
new aws.sns.Topic("assigned", { tags: Object.assign({}, new Labels("web")) });

var locked = Object.freeze({ Owner: "finance" });
locked.CostCenter = "77";
delete locked.Owner;
new aws.sqs.Queue("ledger", { tags: locked });

function tier(name) { name = name || "standard"; return { Tier: name, Asked: arguments[0] }; }
new aws.sqs.Queue("tier-empty", { tags: tier("") });
new aws.sqs.Queue("tier-none", { tags: tier() });
new aws.sns.Topic("hoisted", { tags: { Region: region || "global", Owner: ownerOf.call({ team: "edge" }, "@") } });
var region = "eu";
function ownerOf(prefix) { return prefix + this.team; }
