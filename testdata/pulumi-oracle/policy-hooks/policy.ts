import * as pulumi from "@pulumi/pulumi";

export const policy = { owner: "platform", exempt: new Set<string>() };
let sequence = 0;
export function install() {
  pulumi.runtime.registerStackTransformation(({ type, name, props, opts }) => {
    if (!/^aws:(sqs|sns)\//.test(type) || policy.exempt.has(name)) return undefined;
    return { props: { ...props, tags: { Owner: policy.owner, Sequence: `${++sequence}`, ...props.tags } }, opts };
  });
  pulumi.runtime.registerResourceTransform(({ type, props, opts }) => {
    if (!type.startsWith("aws:s3/")) return undefined;
    return { props: { ...props, tags: { Owner: policy.owner, ...props.tags } }, opts };
  });
}
export const rename = (from: string, to: string): pulumi.ResourceTransformation => ({ props, opts }) => {
  const { [from]: moved, ...kept } = props.tags ?? {};
  return moved === undefined ? undefined : { props: { ...props, tags: { ...kept, [to]: moved } }, opts };
};
