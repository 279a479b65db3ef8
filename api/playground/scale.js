/** How a slider's travel maps to a parameter's range. */

const STEPS = 200;

/** Wider ranges than these get a curved scale, or all their useful values would share a few pixels. */
const MOST_EVEN_RATIO = 150;
const MOST_EVEN_REACH = 10;
const MOST_EVEN_COUNT = 100;
const ANGLE_REACHES = [90, 180, 360];

/** @typedef {(value: number) => number} Curve */

/**
 * @param {number[]} range
 * @param {boolean} whole
 * @returns {[Curve, Curve] | undefined} a curve and its inverse, unless the scale is even
 */
function curveFor([least, most], whole) {
  const reach = Math.max(-least, most);
  if (least > 0) return most / least > MOST_EVEN_RATIO ? [Math.log, Math.exp] : undefined;
  const isEven = reach <= (whole ? MOST_EVEN_COUNT : MOST_EVEN_REACH) || ANGLE_REACHES.includes(reach);
  return isEven ? undefined : [Math.asinh, Math.sinh];
}

/**
 * @param {number[]} range
 * @param {boolean} whole
 * @returns {{steps: number, positionOf: Curve, valueAt: Curve}} positions run from 0 to `steps`
 */
export function sliderScale(range, whole) {
  const [least, most] = range;
  const curve = curveFor(range, whole);
  const [bend, unbend] = curve ?? [Number, Number];
  const steps = whole && !curve ? most - least : STEPS;
  const stride = (bend(most) - bend(least)) / steps;
  return {
    steps,
    positionOf: (value) => (bend(value) - bend(least)) / stride,
    valueAt(position) {
      const [value, next] = [position, position + 1].map((place) => unbend(bend(least) + place * stride));
      const decimals = whole ? 0 : Math.max(0, Math.ceil(-Math.log10(next - value)));
      return Math.min(most, Math.max(least, Number(value.toFixed(decimals))));
    },
  };
}
