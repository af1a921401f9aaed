// What is painted: the playfield, the faces of lamps, and their glow.
import * as THREE from 'three';
import { ARCH_CENTRE, BUMPERS, CABINET, PLUNGER } from './plan.ts';

export const COLORS = {
  night: '#0d2136',
  teal: '#2fc4b2',
  cream: '#f7ecd0',
  gold: '#f5c662',
  orange: '#f09a4a',
  red: '#e0553a',
};

const PIXELS_PER_METRE = 1800;
const SKY: [number, string][] = [
  [0, '#0b1b33'],
  [0.25, '#16466b'],
  [0.42, '#2b8590'],
  [0.53, '#f0b565'],
  [0.62, '#e0553a'],
];
const RIDGES: [number, string][] = [
  [0.1, '#8a4a5c'],
  [0.15, '#4c3f66'],
  [0.215, '#25385a'],
  [0.3, '#14283f'],
];
/** From the bottom: x, z, half width and half height. */
const STONES = [
  [0, 0.262, 0.062, 0.02],
  [0.004, 0.228, 0.049, 0.018],
  [-0.004, 0.198, 0.037, 0.015],
  [0.003, 0.173, 0.025, 0.012],
  [0, 0.154, 0.014, 0.009],
];

type Pen = CanvasRenderingContext2D;

function paint(width: number, height: number, draw: (pen: Pen) => void): THREE.CanvasTexture {
  const canvas = Object.assign(document.createElement('canvas'), { width, height });
  const pen = canvas.getContext('2d');
  if (!pen) throw new Error('The browser has no 2D canvas.');
  draw(pen);
  return Object.assign(new THREE.CanvasTexture(canvas), { colorSpace: THREE.SRGBColorSpace, anisotropy: 8 });
}

function oval(pen: Pen, x: number, z: number, halfWidth: number, halfHeight = halfWidth): Pen {
  pen.beginPath();
  pen.ellipse(x, z, halfWidth, halfHeight, 0, 0, 2 * Math.PI);
  return pen;
}

function write(pen: Pen, text: string, x: number, y: number, size: number): void {
  pen.font = `800 ${size}px system-ui, sans-serif`;
  pen.textAlign = 'center';
  pen.textBaseline = 'middle';
  pen.fillText(text, x, y);
}

/** A cairn in the mountains at dusk, which covers the inside of the cabinet. */
export function playfield(): THREE.CanvasTexture {
  const { left, right, top, bottom } = CABINET;
  return paint((right - left) * PIXELS_PER_METRE, (bottom - top) * PIXELS_PER_METRE, (pen) => {
    pen.scale(PIXELS_PER_METRE, PIXELS_PER_METRE);
    pen.translate(-left, -top);
    paintSky(pen);
    paintMountains(pen);
    paintMarkings(pen);
  });
}

function paintSky(pen: Pen): void {
  const { left, right, top, bottom } = CABINET;
  const sky = pen.createLinearGradient(0, top, 0, bottom);
  for (const [place, color] of SKY) sky.addColorStop(place, color);
  pen.fillStyle = sky;
  pen.fillRect(left, top, right - left, bottom - top);

  const { randFloat } = THREE.MathUtils;
  pen.fillStyle = `${COLORS.cream}aa`;
  for (let i = 0; i < 140; i++)
    oval(pen, randFloat(left, right), top + 0.42 * Math.random() ** 1.5, randFloat(0.0004, 0.0013)).fill();
  pen.fillStyle = `${COLORS.cream}1c`;
  for (const radius of [0.15, 0.115, 0.085]) oval(pen, 0, 0.1, radius).fill();
  pen.fillStyle = '#fff0c4';
  oval(pen, 0, 0.1, 0.06).fill();
}

function paintMountains(pen: Pen): void {
  const { left, right, bottom } = CABINET;
  for (const [layer, [z, color]] of RIDGES.entries()) {
    pen.beginPath();
    pen.moveTo(left, bottom);
    for (let i = 0; i <= 14; i++) {
      const x = left + ((right - left) * i) / 14;
      pen.lineTo(x, z - 0.25 * Math.abs(x) + (0.012 + 0.008 * Math.sin(2.3 * i + layer)) * (-1) ** (i + layer));
    }
    pen.lineTo(right, bottom);
    pen.fillStyle = color;
    pen.fill();
  }
  pen.strokeStyle = COLORS.night;
  pen.lineWidth = 0.002;
  for (const [i, [x, z, halfWidth, halfHeight]] of STONES.entries()) {
    pen.fillStyle = ['#2a9d8f', '#9ed3bd', COLORS.cream, COLORS.gold, COLORS.red][i];
    oval(pen, x, z, halfWidth, halfHeight).fill();
    pen.stroke();
  }
}

function paintMarkings(pen: Pen): void {
  const { left, right, bottom } = CABINET;
  pen.strokeStyle = `${COLORS.gold}99`;
  pen.lineWidth = 0.0015;
  for (const [x, z] of BUMPERS) for (const radius of [0.039, 0.044]) oval(pen, x, z, radius).stroke();
  pen.beginPath();
  pen.arc(...ARCH_CENTRE, 0.222, Math.PI, 0);
  pen.setLineDash([0.008, 0.008]);
  pen.stroke();

  pen.fillStyle = COLORS.night;
  pen.fillRect(-left, ARCH_CENTRE[1], right + left, bottom - ARCH_CENTRE[1]);
  pen.fillStyle = COLORS.gold;
  for (let z = 0.36; z > -0.2; z -= 0.06) {
    pen.globalAlpha = 0.35 + 1.5 * z;
    pen.beginPath();
    for (const [dx, dz] of [
      [0, -0.012],
      [0.008, 0.006],
      [0, 0],
      [-0.008, 0.006],
    ])
      pen.lineTo(PLUNGER.x + dx, z + dz);
    pen.fill();
  }
}

/** White with a dark rim and label, to be tinted. */
export function lampFace(label: string): THREE.CanvasTexture {
  return paint(128, 128, (pen) => {
    pen.fillStyle = COLORS.night;
    pen.fillRect(0, 0, 128, 128);
    pen.fillStyle = '#fff';
    oval(pen, 64, 64, 56).fill();
    pen.fillStyle = COLORS.night;
    write(pen, label, 64, 68, 84 / Math.max(1, label.length) ** 0.6);
  });
}

export function glow(): THREE.CanvasTexture {
  return paint(64, 64, (pen) => {
    const fade = pen.createRadialGradient(32, 32, 0, 32, 32, 32);
    for (let i = 0; i <= 8; i++) fade.addColorStop(i / 8, `rgb(255 255 255 / ${(1 - i / 8) ** 2})`);
    pen.fillStyle = fade;
    pen.fillRect(0, 0, 64, 64);
  });
}

/** A square metre of walnut, which repeats. */
export function wood(): THREE.CanvasTexture {
  const size = 512;
  const texture = paint(size, size, (pen) => {
    pen.fillStyle = '#4a2c1e';
    pen.fillRect(0, 0, size, size);
    for (let i = 0; i < 2000; i++) {
      const [x, y, length] = [0, 1, 2].map(() => size * Math.random());
      pen.fillStyle = i % 2 ? '#1c0e0826' : '#8a5a381f';
      for (const wrap of [0, size]) pen.fillRect(x, y - wrap, 1, length);
    }
  });
  return Object.assign(texture, { wrapS: THREE.RepeatWrapping, wrapT: THREE.RepeatWrapping });
}

/** The plate over the drain. */
export function apron(aspect: number): THREE.CanvasTexture {
  const width = 1024;
  const height = width / aspect;
  return paint(width, height, (pen) => {
    pen.fillStyle = COLORS.night;
    pen.fillRect(0, 0, width, height);
    for (const [i, color] of [COLORS.teal, COLORS.gold, COLORS.red].entries()) {
      pen.fillStyle = color;
      for (const x of [0, width - 290]) pen.fillRect(x, height / 2 - 32 + 24 * i, 290, 14);
    }
    pen.fillStyle = COLORS.cream;
    pen.letterSpacing = '16px';
    write(pen, 'CAIRN', width / 2 + 8, height / 2 + 4, 84);
  });
}
