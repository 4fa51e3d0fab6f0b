import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { architecture } from '../host.ts'

const RNDADDENTROPY = 0x40085203
const RNDRESEEDCRNG = 0x5207

/** Node has no ioctl. A mere write to /dev/urandom would leave clones drawing the same bytes for up to a minute. */
const script = `
  $| = 1;
  open my $random, '>', '/dev/urandom' or die "urandom: $!";
  print "ready\\n";
  my ($seed, $ms) = split ' ', <STDIN>;
  $seed = pack 'H*', $seed;
  ioctl $random, ${RNDADDENTROPY}, pack('iia*', 8 * length $seed, length $seed, $seed) or die "seed: $!";
  ioctl $random, ${RNDRESEEDCRNG}, 0 or die "reseed: $!";
  my $time = pack 'qq', int($ms / 1000), $ms % 1000 * 1e6;
  syscall(${architecture.clockSettime}, 0, $time) == 0 or die "clock: $!";`

/** Readies, before the snapshot, the step that gives each clone its own randomness and the right time. */
export async function readyToWake(): Promise<(seed: Buffer, nowMs: number) => Promise<void>> {
  const helper = spawn('perl', ['-e', script], { stdio: ['pipe', 'pipe', 'inherit'] })
  const exit = once(helper, 'exit')
  await Promise.race([once(helper.stdout, 'data'), exit])
  return async (seed, nowMs) => {
    helper.stdin.end(`${seed.toString('hex')} ${nowMs}\n`)
    if ((await exit)[0] !== 0) throw new Error("The guest's randomness and clock could not be set.")
  }
}
