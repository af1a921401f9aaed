// What must exist in one world, and how calls change that.
import assert from 'node:assert/strict';
import { ContactKind, Motion } from 'cairn-physics';
import { Subject } from './subject.js';

/** For each class of a world's members, the field that lists them and the method that finds one. */
export const MEMBERS = {
  Body: { list: 'bodies', find: 'bodyById' },
  Constraint: { list: 'constraints', find: 'constraintById' },
  Part: { list: 'parts', find: 'partById' },
};

const BODY_DEFAULTS = { motion: Motion.Dynamic, enabled: true, tag: 0, layer: 0, sensor: false, events: false };

const byClass = (make) => Object.fromEntries(Object.keys(MEMBERS).map((name) => [name, make(name)]));

export const pairOf = (a, b) => (a < b ? `${a} ${b}` : `${b} ${a}`);
export const idsOfPair = (pair) => pair.split(' ').map(Number);

export class WorldModel extends Subject {
  /** The live ones, by id. */
  members = byClass(() => new Map());
  /** Whether its `onPreSolve` or a participant is running, and whether it is the second. */
  locked = false;
  participating = false;
  /** Whether it is in a step of only some things. */
  alone = false;
  /** The contents of the shapes that it must have kept for its states, and of those that it may have. */
  keptShapes = new Set();
  seenShapes = new Set();

  constructor(scene, real, gravity) {
    const [touches, partedLayers, partedBodies] = [new Set(), new Set(), new Set()];
    super(real, null, { tick: 0, lastIds: byClass(() => 0), gravity, touches, partedLayers, partedBodies });
    this.scene = scene;
    scene.admit('World', this);
  }

  get world() {
    return this;
  }

  get bodies() {
    return [...this.members.Body.values()];
  }

  /** Ids count up, so the model knows that of the next member. */
  add(name, facts, userData) {
    const id = ++this.facts.lastIds[name];
    const member = this.#adopt(name, id, facts);
    member.userData = userData;
    this.members[name].set(id, member);
    return member;
  }

  addBody(shape, options, userData) {
    this.seenShapes.add(shape?.content);
    return this.add('Body', { shape, options: { ...BODY_DEFAULTS, ...options } }, userData);
  }

  #adopt(name, id, facts) {
    const real = this.real[MEMBERS[name].find](id);
    assert.ok(real, `${name} ${id} exists`);
    return this.scene.admit(name, Object.assign(new Subject(real, this, facts), { id }));
  }

  /** Removes a member, and all that goes with it. */
  remove(name, id) {
    const member = this.members[name].get(id);
    if (member === undefined) return;
    member.ended = true;
    this.members[name].delete(id);
    if (name === 'Part') {
      for (const body of member.facts.bodies) this.remove('Body', body);
      for (const constraint of member.facts.constraints) this.remove('Constraint', constraint);
    }
    if (name !== 'Body') return;
    for (const [key, { facts }] of this.members.Constraint) {
      if (facts.a === id || facts.b === id) this.remove('Constraint', key);
    }
    for (const [key, { facts }] of this.members.Part)
      if (facts.host === id || facts.secondHost === id) this.remove('Part', key);
  }

  /** The contents of its bodies' shapes, but for those that parts made, which states bring with them. */
  shapeContents() {
    return this.bodies.flatMap(({ facts }) => facts.shape?.content ?? []);
  }

  snapshot() {
    const members = byClass((name) => [...this.members[name].values()].map((each) => [each, { ...each.facts }]));
    const { real, facts } = this;
    return { source: this, facts: structuredClone(facts), members, shapes: this.shapeContents(), hash: real.hash() };
  }

  /** Its own state brings back the same objects. With another's, a live object may stand for the one of its id. */
  restore(snapshot) {
    this.facts = structuredClone(snapshot.facts);
    for (const [name, before] of Object.entries(this.members)) {
      for (const member of before.values()) member.ended = true;
      const successor = ({ id }, facts) => {
        const known = before.get(id);
        return known && (name === 'Body' || !known.real.destroyed) ? known : this.#adopt(name, id, facts);
      };
      const members = snapshot.members[name].map(([saved, facts]) => {
        const member = snapshot.source === this ? saved : successor(saved, facts);
        return [saved.id, Object.assign(member, { ended: false, facts: { ...facts } })];
      });
      this.members[name] = new Map(members);
    }
    for (const content of snapshot.shapes) this.seenShapes.add(content);
    assert.equal(this.real.hash(), snapshot.hash);
  }

  /** What a replay must show of this moment. */
  moment() {
    return { hash: this.real.hash(), tick: this.facts.tick, bodies: [...this.members.Body.keys()] };
  }

  /** Takes in what a step has reported, and checks that it could have happened. */
  noteStep(dt) {
    this.facts.tick++;
    const { contacts, broken, moved, slept } = this.real;
    const inOrder = contacts.toSorted((first, second) => first.a.id - second.a.id || first.b.id - second.b.id);
    assert.ok(
      contacts.every((contact, i) => contact === inOrder[i]),
      'events are in order',
    );
    for (const contact of contacts) this.#noteEvent(contact);
    for (const pair of this.facts.touches) assert.ok(this.#mayTouch(pair), `${pair} has had its Removed`);
    if (contacts.length > 0) this.scene.add('Contact', contacts[0]);

    for (const body of [...moved, ...slept]) {
      const { real, facts } = this.members.Body.get(body.id);
      assert.ok(real === body && facts.options.motion !== Motion.Static, `body ${body.id} can move`);
    }
    for (const { id } of broken) this.noteBreak(id);
    for (const { world, facts } of this.scene.live('Recording')) {
      if (world === this) facts.moments.push({ ...this.moment(), dt });
    }
  }

  noteBreak(id) {
    const { facts } = this.members.Constraint.get(id);
    assert.ok(facts.options.breakForce > 0 && facts.enabled !== false, `constraint ${id} can break`);
    Object.assign(facts, { broken: true, enabled: facts.enabled && false });
  }

  #noteEvent({ kind, a, b }) {
    const { touches } = this.facts;
    const pair = `${a.id} ${b.id}`;
    assert.ok(a.id < b.id, `the older body is first in ${pair}`);
    assert.equal(touches.has(pair), kind !== ContactKind.Added, `event ${kind} of ${pair} comes in turn`);
    this.scene.tally.events.add(kind);
    if (kind === ContactKind.Removed) {
      touches.delete(pair);
      return;
    }
    touches.add(pair);
    assert.ok(this.#mayTouch(pair), `${pair} may touch`);
    const asks = ({ id }) => {
      const { events, persistedEvents } = this.members.Body.get(id).facts.options;
      return persistedEvents || (events && kind === ContactKind.Added);
    };
    assert.ok(asks(a) || asks(b), `event ${kind} of ${pair} was asked for`);
  }

  #mayTouch(pair) {
    const { partedBodies, partedLayers } = this.facts;
    const [a, b] = idsOfPair(pair).map((id) => this.members.Body.get(id)?.facts);
    if (!a?.options.enabled || !b?.options.enabled || partedBodies.has(pair)) return false;
    if (a.options.sensor && b.options.sensor) return false;
    return a.shape?.layered || b.shape?.layered || !partedLayers.has(pairOf(a.options.layer, b.options.layer));
  }
}
