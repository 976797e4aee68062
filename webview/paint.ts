/** Calls back once the next frame has been drawn. */
export function afterPaint(then: () => void): void {
  requestAnimationFrame(() => setTimeout(then));
}
