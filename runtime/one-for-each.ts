/** Gives each owner a value of its own, which is made when it is first asked for and goes with its owner. */
export function oneForEach<Value>(make: () => Value): (owner: object) => Value {
  const values = new WeakMap<object, Value>();
  return (owner) => {
    const value = values.get(owner) ?? make();
    values.set(owner, value);
    return value;
  };
}
