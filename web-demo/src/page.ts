export function element(id: string): HTMLElement {
  const found = document.getElementById(id);
  if (!found) throw new Error(`The page has no #${id}.`);
  return found;
}

export function setText(target: HTMLElement, text: string): void {
  if (target.textContent !== text) target.textContent = text;
}

export function show(id: string, text: string): void {
  setText(element(id), text);
}

/** Without WebGL, say, the page would otherwise just stay blank. */
export function showErrors(): void {
  window.addEventListener('error', (event) => {
    element('error').textContent = event.error instanceof Error ? event.error.message : event.message;
    element('error').hidden = false;
  });
}
