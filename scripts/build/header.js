// Finds the names that C declarations give. Their values, sizes and offsets are for the compiler to say: see probe.js.

const withoutComments = (text) => text.replace(/\/\/.*/g, '');

/** Pointers to functions are left out: no struct that crosses into JavaScript has one. */
function membersOf(body) {
  return body.split(';').flatMap((declaration) => {
    const [, type, names] = declaration.trim().match(/^(?:const )?(\w+\**) ([^(]+)$/) ?? [];
    return names?.split(',').map((name) => ({ type, name: name.match(/\w+/)[0] })) ?? [];
  });
}

function parametersOf(list) {
  if (list.trim() === 'void') return [];
  return list.split(',').map((parameter) => {
    const [, type, name, length] = parameter.trim().match(/^(.+?) (\w+)(\[\d+\])?$/s);
    return { type: length ? `${type}*` : type, name };
  });
}

/** The structs, enums, numeric constants and exported functions of a header's text. */
export function readHeader(text) {
  const code = withoutComments(text);
  const all = (pattern) => [...code.matchAll(pattern)];
  return {
    structs: all(/^typedef struct (\w+) \{([^}]*)\}/gm).map(([, name, body]) => ({ name, members: membersOf(body) })),
    enums: all(/^typedef enum (\w+) \{([^}]*)\}/gm).map(([, name, body]) => ({
      name,
      enumerators: body.match(/^ +\w+/gm).map((line) => line.trim()),
    })),
    constants: all(/^#define (CN_\w+) +\d/gm).map(([, name]) => name),
    functions: all(/^CN_API ([^(]+?) (\w+)\(([^)]*)\);/gm).map(([, returns, name, list]) => ({
      returns,
      name,
      parameters: parametersOf(list),
    })),
  };
}
