/** Makes a function that does its work once for each argument, as JSON shows it. */
export function once(work) {
  const results = new Map();
  return (argument) => {
    const key = JSON.stringify(argument);
    if (!results.has(key)) results.set(key, work(argument));
    return results.get(key);
  };
}
