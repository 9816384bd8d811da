import { Box, Text } from 'ink';
import { memo, type ReactNode } from 'react';
import { fitted, type StyledLine, type Span, type Tone } from '../view/line.js';

const COLOURS: Partial<Record<Tone, string>> = process.env.NO_COLOR
  ? {}
  : { good: 'green', bad: 'red', warn: 'yellow', accent: 'cyan' };

export interface BoxSize {
  width: number;
  height: number;
}

const piece = ({ text, tone, isInverse }: Span, at: number): ReactNode => (
  <Text
    key={at}
    color={tone && COLOURS[tone]}
    bold={tone === 'strong'}
    dimColor={tone === 'dim'}
    inverse={isInverse}
  >
    {text}
  </Text>
);

/** Most rows are the same from one frame to the next. */
const Row = memo(
  ({ line, width }: { line: StyledLine; width: number }): ReactNode => (
    <Text>{fitted(line, width).map(piece)}</Text>
  ),
  (before, now) => JSON.stringify(before) === JSON.stringify(now),
);

/** The one component that prints text. It fills its size, and never spills over. */
export function Rows({
  lines,
  width,
  height = lines.length,
}: {
  lines: StyledLine[];
  width: number;
  height?: number;
}): ReactNode {
  return (
    <Box flexDirection="column" width={width} height={height} flexShrink={0}>
      {lines.slice(0, height).map((line, at) => (
        <Row key={at} line={line} width={width} />
      ))}
    </Box>
  );
}
