/** The end of a stream of any length. */
export class Tail {
  private kept = '';
  private length = 0;

  constructor(private readonly limit: number) {}

  add(text: string): void {
    this.length += text.length;
    this.kept += text;
    if (this.kept.length > 2 * this.limit) this.kept = this.text;
  }

  get text(): string {
    return this.kept.slice(-this.limit);
  }

  /** How many characters were dropped from the start. */
  get cut(): number {
    return Math.max(0, this.length - this.limit);
  }
}
