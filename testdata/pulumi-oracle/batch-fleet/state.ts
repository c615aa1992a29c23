export let wave = 1;
export const advance = () => ++wave;
export default wave;
export function once<A extends unknown[], R>(f: (...a: A) => R) {
  let kept: R | undefined;
  return (...a: A) => kept ?? (kept = f(...a));
}
