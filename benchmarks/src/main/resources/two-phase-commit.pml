/* Two-phase commit with N participants. It has the states of the bundled example: 6^N + 4^N + 2^N. */

#define WORKING 0
#define PREPARED 1
#define COMMITTED 2
#define ABORTED 3
#define EVERYONE ((1 << N) - 1)

byte phase[N];
byte decision = WORKING;

/* Sets of participants. Commit and Abort have been sent exactly when the decision is theirs. */
short voted;
short noted;

inline become(next) {
  phase[_pid] = next;
  other = 0;
  do
  :: other < N -> assert(phase[other] + next != COMMITTED + ABORTED); other++
  :: else -> break
  od;
  other = 0
}

hidden byte other;

active [N] proctype participant() {
end:
  do
  :: d_step { phase[_pid] == WORKING -> phase[_pid] = PREPARED; voted = voted | (1 << _pid) }
  :: d_step { phase[_pid] == WORKING -> become(ABORTED) }
  :: d_step { decision == WORKING && (voted & ~noted & (1 << _pid)) -> noted = noted | (1 << _pid) }
  :: d_step { decision >= COMMITTED && phase[_pid] != decision -> become(decision) }
  od
}

active proctype coordinator() {
end:
  do
  :: d_step { decision == WORKING && noted == EVERYONE -> decision = COMMITTED }
  :: d_step { decision == WORKING -> decision = ABORTED }
  od
}
