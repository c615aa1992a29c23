exports.tags = { Owner: "ops", Generation: "1" };
module.exports = { tags: { Owner: "sre" }, issued: 0, issue() { return ++this.issued; } };
exports.tags.Backup = "nightly";
