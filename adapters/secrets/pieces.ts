import type { Scanner, Secret } from './scan.js';

// What lies between two pieces of one message in Gemini's transcript.
const SEAM = /","delta":true\}\r?\n\{"type":"message",[^\n]{0,120}?"content":"/g;

/** Also finds a secret that a model streamed in pieces, and gives each piece of it. */
export const acrossPieces =
  (scan: Scanner): Scanner =>
  (text) => {
    const seams = [...text.matchAll(SEAM)];
    if (!seams.length) return scan(text);

    // `from` and `to` are places in the joined text, and `shift` leads back from there.
    const pieces: { from: number; to: number; shift: number }[] = [];
    let [from, shift] = [0, 0];
    for (const { index, 0: seam } of seams) {
      pieces.push({ from, to: index - shift, shift });
      [from, shift] = [index - shift, shift + seam.length];
    }
    pieces.push({ from, to: text.length - shift, shift });

    const joined: Secret[] = [];
    let first = 0;
    for (const secret of scan(text.replace(SEAM, '')).sort((a, b) => a.start - b.start)) {
      while ((pieces[first]?.to ?? Infinity) <= secret.start) first++;
      for (let at = first; at < pieces.length; at++) {
        const piece = pieces[at];
        if (!piece || piece.from >= secret.end) break;
        const start = Math.max(piece.from, secret.start) + piece.shift;
        joined.push({ ...secret, start, end: Math.min(piece.to, secret.end) + piece.shift });
      }
    }
    // A token that fills a piece may run into its neighbours' letters once they are joined.
    return [...scan(text), ...joined];
  };
