// The TypeScript files that boundary.js writes, each from its description of the C side.

const camel = (name) => name.toLowerCase().replace(/_(.)/g, (_, letter) => letter.toUpperCase());

/** cn_BodyDef becomes BODY_DEF. LIMITS is taken by the constants. */
const constantName = (type) =>
  type === 'cn_Limits'
    ? 'LOAD_LIMITS'
    : type
        .replace('cn_', '')
        .replace(/(?<=[a-z])(?=[A-Z])/g, '_')
        .toUpperCase();

/** A float is written as the shortest decimal that rounds to it, as it was in the source. */
function literal(value) {
  const isExact = Math.fround(value) !== value || (Number.isInteger(value) && Math.abs(value) <= 2 ** 32);
  for (let digits = 1; !isExact && digits < 9; digits++) {
    const short = Number(value.toPrecision(digits));
    if (Math.fround(short) === value) return String(short);
  }
  return String(value);
}

const objectText = (entries) => `{\n${entries.map(([key, value]) => `  ${key}: ${value},\n`).join('')}}`;

/** By their names without the words of the enum's that they all begin with, and without a count. */
function choicesOf({ name: type, enumerators }) {
  const listed = enumerators.filter(({ name }) => !name.endsWith('_COUNT'));
  let prefix = `CN_${constantName(type)}_`;
  while (!listed.every(({ name }) => name.startsWith(prefix))) prefix = prefix.replace(/[^_]+_$/, '');
  return listed.map(({ name, value }) => [camel(name.slice(prefix.length)), value]);
}

const isUnused = ({ name }) => /^(padding|unused)/.test(name);

export function layoutText({ constants, enums, structs }) {
  const limits = constants.map(({ name, value }) => [camel(name.replace('CN_', '')), literal(value)]);
  // The bundler puts the numbers of a const enum where they are used. `size` is that of the whole struct.
  const offsets = ({ name, size, members }) => {
    const lines = members.map(({ name, offset }) => `  ${name === 'size' ? 'sizeMember' : camel(name)} = ${offset},\n`);
    return `export const enum ${constantName(name)} {\n  size = ${size},\n${lines.join('')}}\n`;
  };
  return [
    `export const LIMITS = ${objectText(limits)} as const;\n`,
    ...enums.map((each) => `export const ${constantName(each.name)} = ${objectText(choicesOf(each))} as const;\n`),
    ...structs.map(offsets),
  ].join('\n');
}

export function exportsText({ functions }) {
  const typeOf = (type) =>
    type.endsWith('*') ? 'Pointer' : ({ cn_Result: 'Result', bool: 'Flag', void: 'void' }[type] ?? 'number');
  const lines = functions.map(({ returns, name, parameters }) => {
    const list = parameters.map((each) => `${each.name}_: ${typeOf(each.type)}`).join(', ');
    return `  ${name}(${list}): ${typeOf(returns)};\n`;
  });
  return `import type { Flag, Pointer, Result } from './native.js';\n\nexport interface ApiExports {\n${lines.join('')}}\n`;
}

/** The maker in arguments/fields.ts for a row of a table, and its arguments after the offset. */
function makerOf({ rule, type, count, choices, initial, ...bounds }, enums) {
  const [min, max] = [
    literal(bounds.min),
    literal(type === 'TYPE_U32' ? Math.min(bounds.max, 2 ** 32 - 1) : bounds.max),
  ];
  const simple = {
    RULE_OPTIONAL: ['derivableField', min, max, initial],
    RULE_BOUND: ['boundField', max],
    RULE_FLAG: ['flagField'],
    RULE_FINITE: ['finiteField'],
    RULE_POSITION: ['positionField'],
    RULE_ROTATION: ['rotationField'],
    RULE_DIRECTION: ['directionField'],
    RULE_OPTIONAL_DIRECTION: ['optionalDirectionField'],
  }[rule];
  if (simple) return simple;
  if (rule === 'RULE_CHOICE') {
    const allowed = choicesOf(enums.find(({ name }) => name === choices)).filter(([, value]) => value <= bounds.max);
    return ['choiceField', JSON.stringify(Object.fromEntries(allowed))];
  }
  if (type === 'TYPE_U8') return ['byteField', min, max];
  if (type === 'TYPE_U32' || type === 'TYPE_I32') return ['integerField', min, max];
  if (type !== 'TYPE_F32') throw new Error(`no field can write a ${type} by ${rule}`);
  if (count > 3) return ['listField', count, min, max];
  const range = rule === 'RULE_RANGE_OR_DEFAULT' ? [min, max, initial] : [min, max];
  if (count === 1) return [range.length > 2 ? 'floatOrField' : 'floatField', ...range];
  return bounds.min === -bounds.max ? ['vectorField', max] : ['componentsField', ...range];
}

export function fieldsText({ tables, enums }) {
  const functions = tables.flatMap(({ name, fields }) => {
    const options = fields.filter((field) => field.rule !== 'RULE_NESTED' && !isUnused(field));
    const entries = options.map((field) => {
      const [maker, ...rest] = makerOf(field, enums);
      return [camel(field.name), `make.${maker}(${[`at + ${field.offset}`, ...rest].join(', ')})`];
    });
    return entries.length > 0 ? `export const ${camel(name)}Fields = (at: number) => (${objectText(entries)});\n` : [];
  });
  return [`import * as make from './fields.js';\n`, ...functions].join('\n');
}

/** The structs of the logical sections that `world.diff` reads. */
const RECORDS =
  'StoredSettings cn_WorldDef StoredBody cn_BodyOptions StoredJoint cn_JointOptions cn_AxisDef PartHeader';

const NUMBERS = {
  f32: [4, 'float Vec3 Quat cn_Vec3 cn_Quat'],
  f64: [8, 'double Position cn_Position'],
  u8: [1, 'uint8_t'],
  u32: [4, 'uint32_t cn_BodyId cn_JointId cn_PartId IdRange'],
  u64: [8, 'uint64_t'],
  bool: [1, 'bool'],
};

export function recordsText({ structs, stored, tables }) {
  // The settings are stored under the names that they have in cn_WorldDef.
  const rowOf = (type, member) =>
    tables
      .find(({ name }) => name === constantName(type === 'StoredSettings' ? 'cn_WorldDef' : type))
      ?.fields.find(({ name }) => name === member.name);
  const structOf = (type) => [...structs, ...stored].find(({ name }) => name === type);
  const flatten = (type, prefix, start) =>
    structOf(type).members.flatMap((member) => {
      const [path, at] = [prefix + camel(member.name), start + member.offset];
      const [number, [width] = []] =
        Object.entries(NUMBERS).find(([, [, list]]) => list.split(' ').includes(member.type)) ?? [];
      if (isUnused(member)) return [];
      const row = rowOf(type, member);
      if (row?.rule === 'RULE_OPTIONAL') return [[path, `unset ${row.initial}`, at, 1]];
      return number ? [[path, number, at, member.size / width]] : flatten(member.type, `${path}.`, at);
    });
  const records = RECORDS.split(' ').map((type) => {
    const members = flatten(type, '', 0).map((member) => `    ${JSON.stringify(member)},\n`);
    const body = `{\n  size: ${structOf(type).size},\n  members: [\n${members.join('')}  ],\n}`;
    return `export const ${constantName(type)} = (): Struct => (${body});\n`;
  });
  return [`import type { Struct } from './state-records.js';\n`, ...records].join('\n');
}
