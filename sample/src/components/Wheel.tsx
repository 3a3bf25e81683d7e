import { Sparkle } from 'lucide-react';

interface WheelProps {
  choices: string[];
  /** Degrees clockwise. At 0, the middle of the first slice is under the pointer. */
  rotation?: number;
  onStop?: () => void;
}

function rimPoint(degrees: number) {
  const radians = (degrees * Math.PI) / 180;
  return `${100 * Math.cos(radians)} ${100 * Math.sin(radians)}`;
}

/** One of five chart colours. The last slice touches the first, so it never repeats that one. */
function colourOf(index: number, count: number) {
  return index === count - 1 && index % 5 === 0 ? 3 : (index % 5) + 1;
}

export function Wheel({ choices, rotation = 0, onStop }: WheelProps) {
  const slice = 360 / choices.length;
  // Two arcs, because one arc cannot draw the whole circle that a lone choice needs.
  const wedge = `M0 0L${rimPoint(-slice / 2)}A100 100 0 0 1 100 0A100 100 0 0 1 ${rimPoint(slice / 2)}Z`;
  return (
    <div className="relative mx-auto aspect-square w-full max-w-sm rounded-full border bg-card p-3 shadow-2xl shadow-primary/20">
      <svg
        role="img"
        aria-label={`A wheel of choices: ${choices.join(', ') || 'none yet'}`}
        viewBox="-100 -100 200 200"
        className="rounded-full bg-muted transition-[rotate] duration-3000 ease-[cubic-bezier(0.2,0.7,0.1,1)] motion-reduce:duration-1"
        style={{ rotate: `${rotation}deg` }}
        onTransitionEnd={onStop}
      >
        {choices.map((choice, index) => (
          <g key={choice} transform={`rotate(${index * slice})`}>
            <path
              d={wedge}
              className="stroke-card"
              fill={`color-mix(in oklab, var(--chart-${colourOf(index, choices.length)}) 32%, var(--card))`}
            />
            <text
              x="88"
              textAnchor="end"
              dominantBaseline="central"
              fontSize={Math.min(10, 96 / choice.length)}
              className="fill-foreground font-semibold"
            >
              {choice}
            </text>
          </g>
        ))}
      </svg>
      <div className="absolute top-1/2 left-1/2 grid size-1/6 -translate-1/2 place-items-center rounded-full bg-card text-primary shadow-md">
        <Sparkle className="size-1/2 fill-current" />
      </div>
      <div className="absolute top-1/2 -right-2 size-6 -translate-y-1/2 rotate-45 rounded-full rounded-bl-none bg-primary shadow-md" />
    </div>
  );
}
