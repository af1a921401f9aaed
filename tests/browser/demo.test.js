import { expect, test } from 'vitest';
import { useDemo } from './demo.js';

const openDemo = useDemo();

test('the demo steps a pile on two threads without errors, and a click throws a body', async () => {
  const { page, errors } = await openDemo('?bodies=200&threads=2');
  const shown = (id) => expect.poll(() => page.textContent(`#${id}`), { timeout: 120_000 });
  await shown('step-time').toMatch(/^[\d.]+ ms$/);
  await shown('threads').toBe('2');
  await shown('bodies').toBe('200');

  await page.mouse.click(420, 240);
  await shown('bodies').toBe('201');
  expect(await page.isHidden('#error')).toBe(true);
  expect(errors).toEqual([]);
});

test('the pinball table opens without errors, and keys and pointers work its flippers and plunger', async () => {
  const { page, errors } = await openDemo('pinball.html');
  // Without a graphics card every pixel costs time.
  await page.setViewportSize({ width: 240, height: 320 });
  const poll = (read) => expect.poll(read, { timeout: 120_000 });
  await poll(() => page.textContent('#ball')).toBe('1 of 3');
  // As text, since Vitest rewrites any `import` in a function.
  const table = await page.evaluateHandle(
    "import(document.querySelector('body script').src).then((main) => main.game.table)",
  );
  // A flipper is level when its rotation is none, so the sign of qy tells up from down.
  const raised = () =>
    poll(() => table.evaluate((it) => it.partsOf('flipper').map(({ body }) => body.qy * body.x < 0)));
  const plungerZ = () => table.evaluate((it) => it.partsOf('plunger')[0].body.z);

  await raised().toEqual([false, false]);
  await page.keyboard.down('ArrowLeft');
  await raised().toEqual([true, false]);
  await page.keyboard.up('ArrowLeft');
  await page.mouse.move(180, 110);
  await page.mouse.down();
  await raised().toEqual([false, true]);
  await page.mouse.up();
  await raised().toEqual([false, false]);

  const rest = await plungerZ();
  await page.keyboard.down('Space');
  await poll(plungerZ).toBeGreaterThan(rest + 0.01);
  await page.keyboard.up('Space');
  await poll(() => table.evaluate((it) => it.ball.z)).toBeLessThan(0);

  await page.keyboard.press('d');
  expect(await page.getAttribute('#lines', 'aria-pressed')).toBe('true');
  await page.evaluate(() => new Promise((drawn) => requestAnimationFrame(drawn)));
  expect(await page.isHidden('#error')).toBe(true);
  expect(errors).toEqual([]);
});

test('the mechanisms run without errors, a pointer drags a body, and keys drive the car', async () => {
  const { page, errors } = await openDemo('mechanisms.html');
  await page.setViewportSize({ width: 400, height: 560 });
  const poll = (read) => expect.poll(read, { timeout: 120_000 });
  const figure = async (id) => Number(await page.textContent(`#${id}`));
  await poll(() => figure('broken')).toBeGreaterThan(5);
  const main = await page.evaluateHandle("import(document.querySelector('body script').src)");
  const car = (field) => main.evaluate(({ yard }, name) => yard.car.chassis[name], field);

  await page.keyboard.down('ArrowDown');
  await poll(() => car('vx')).toBeLessThan(-1);
  await page.keyboard.up('ArrowDown');
  await poll(() => page.textContent('#speed')).toBe('0 km/h');

  // The pixel whose ray passes nearest the car.
  const [x, y] = await main.evaluate(({ stage, yard }) => {
    const centre = stage.scene.position.clone().copy(yard.car.chassis);
    const pixels = Array.from({ length: 200 * 280 }, (_, i) => [2 * (i % 200), 2 * Math.floor(i / 200)]);
    const misses = pixels.map((pixel) => stage.rayThrough(...pixel).distanceToPoint(centre));
    return pixels[misses.indexOf(Math.min(...misses))];
  });
  const height = await car('y');
  await page.mouse.move(x, y);
  await page.mouse.down();
  await page.mouse.move(x, y - 50);
  await poll(() => car('y')).toBeGreaterThan(height + 2);
  await page.mouse.up();
  await poll(() => car('y')).toBeLessThan(height + 1);

  const joints = await figure('joints');
  await page.click('#reset');
  await poll(() => figure('joints')).toBeGreaterThan(joints);
  expect(await page.isHidden('#error')).toBe(true);
  expect(errors).toEqual([]);
});
