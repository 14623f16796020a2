package dev.orrery.internal.fault;

import dev.orrery.internal.api.StandardFault;
import dev.orrery.trace.Step;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The class behind each kind of fault that users can allow. */
final class StandardKinds {
  private static final List<FaultKind> ALL =
      Stream.of(StandardFault.values()).map(StandardKinds::create).toList();

  private StandardKinds() {}

  @SuppressWarnings("EnumOrdinal")
  static FaultKind of(StandardFault id) {
    return ALL.get(id.ordinal());
  }

  /** The first kind that begins with a step, if any does. */
  static @Nullable FaultKind beginningWith(Step step) {
    for (FaultKind kind : ALL) {
      if (kind.beginsWith(step)) {
        return kind;
      }
    }
    return null;
  }

  private static FaultKind create(StandardFault id) {
    return switch (id) {
      case PARTITION, CLOG -> new PartitionFault(id);
      case DISCONNECT -> new DisconnectFault();
      case NAME_FAILURE -> new NameFailureFault();
      case ADDRESS_CHANGE -> new AddressChangeFault();
      case RESTART, CRASH, POWER_LOSS -> new CrashFault(id);
      case STOP -> new StopFault();
      case PAUSE, LATE_TIMERS -> new PauseFault(id);
      case CLOCK_STEP, CLOCK_DRIFT -> new ClockFault(id);
      case DISK_FULL -> new StorageFault(id, Step.DiskFault.Trouble.FULL, "writes to");
      case DISK_ERROR -> new StorageFault(id, Step.DiskFault.Trouble.IO_ERROR, "uses");
      case SYNC_FAILURE -> new StorageFault(id, Step.DiskFault.Trouble.SYNC_FAILURE, "syncs");
      case SLOW_DISK -> new SlowDiskFault();
      case BIT_FLIP -> new StorageFault(id, Step.DiskFault.Trouble.BIT_FLIP, "writes to");
      case BUGGIFY -> new BuggifyFault();
      case LOST_FOR_GOOD -> new PermanentLossFault();
    };
  }
}
