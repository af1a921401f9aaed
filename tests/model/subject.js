/** The model's account of one object of the API. `facts` are plain values, so that a saved state can copy them. */
export class Subject {
  ended = false;

  constructor(real, owner = null, facts = {}) {
    this.real = real;
    this.owner = owner;
    this.facts = facts;
  }

  get destroyed() {
    return this.ended || (this.owner?.destroyed ?? false);
  }

  get world() {
    return this.owner?.world;
  }
}
