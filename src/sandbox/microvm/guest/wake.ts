import { spawn } from 'node:child_process'
import { createInterface } from 'node:readline'
import { architecture } from '../host.ts'

const RNDADDENTROPY = 0x40085203
const RNDRESEEDCRNG = 0x5207

/** Node has no ioctl. A mere write to /dev/urandom would leave clones drawing the same bytes for up to a minute. */
const script = `
  $| = 1;
  open my $random, '>', '/dev/urandom' or die "urandom: $!";
  print "ready\\n";
  while (<STDIN>) {
    my ($seed, $ms) = split;
    $seed = pack 'H*', $seed;
    ioctl $random, ${RNDADDENTROPY}, pack('iia*', 8 * length $seed, length $seed, $seed) or die "seed: $!";
    ioctl $random, ${RNDRESEEDCRNG}, 0 or die "reseed: $!";
    my $time = pack 'qq', int($ms / 1000), $ms % 1000 * 1e6;
    syscall(${architecture.clockSettime}, 0, $time) == 0 or die "clock: $!";
    print "set\\n";
  }`

/** Readies, before the snapshot, the step that gives each clone its own randomness and the right time. The helper stays root when the agent does not. */
export async function readyToWake(): Promise<(seed: Buffer, nowMs: number) => Promise<void>> {
  const helper = spawn('perl', ['-e', script], { stdio: ['pipe', 'pipe', 'inherit'] })
  const answers = createInterface({ input: helper.stdout })[Symbol.asyncIterator]()
  await answers.next()
  return async (seed, nowMs) => {
    helper.stdin.write(`${seed.toString('hex')} ${nowMs}\n`)
    if ((await answers.next()).done) throw new Error("The guest's randomness and clock could not be set.")
  }
}
