package dev.orrery.examples.raft.ccf;

import dev.orrery.BadInputException;
import dev.orrery.examples.raft.RaftView;
import dev.orrery.examples.raft.Retirement;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The fields that {@code assert_detail} reads, in CCF's spelling. */
enum Detail {
  LEADERSHIP_STATE,
  CURRENT_VIEW,
  MEMBERSHIP_STATE,
  RETIREMENT_PHASE,
  PRIMARY_ID,
  TICKING;

  static Detail named(Line line, int argument) {
    List<String> keys = Stream.of(values()).map(Detail::key).toList();
    int index = keys.indexOf(line.text(argument));
    if (index < 0) {
      String name = line.payload(argument).toString();
      throw line.error(
          String.valueOf(BadInputException.unknown("detail", name, keys).getMessage()));
    }
    return values()[index];
  }

  String key() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** Its value on a node, if the node has it. */
  Optional<String> of(RaftView node) {
    boolean active = node.retirement() == Retirement.ACTIVE;
    return switch (this) {
      case LEADERSHIP_STATE -> Optional.of(camelCase(node.role()));
      case CURRENT_VIEW -> Optional.of(Integer.toString(node.term()));
      case MEMBERSHIP_STATE -> Optional.of(active ? "Active" : "Retired");
      case RETIREMENT_PHASE ->
          active ? Optional.empty() : Optional.of(camelCase(node.retirement()));
      case PRIMARY_ID -> Optional.ofNullable(node.leader()).map(id -> id.name().substring(1));
      case TICKING -> Optional.of(Boolean.toString(!node.configurations().isEmpty()));
    };
  }

  private static String camelCase(Enum<?> constant) {
    return Stream.of(constant.name().split("_", -1))
        .map(word -> word.charAt(0) + word.substring(1).toLowerCase(Locale.ROOT))
        .collect(Collectors.joining());
  }
}
