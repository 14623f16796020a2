package dev.orrery.jvm.internal.load;

import dev.orrery.ThisHost;
import dev.orrery.internal.util.code.Member;
import dev.orrery.internal.util.code.ReachableCode;
import dev.orrery.internal.util.code.UserCode;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.analysis.Analyzer;
import org.objectweb.asm.tree.analysis.AnalyzerException;
import org.objectweb.asm.tree.analysis.Frame;
import org.objectweb.asm.tree.analysis.SourceInterpreter;
import org.objectweb.asm.tree.analysis.SourceValue;

/**
 * Lists the named assertions in some code, Orrery's own and those of Antithesis's SDK, so that one
 * which is never met is known.
 */
public final class AssertionCatalog {
  static final String SDK = "com/antithesis/sdk/Assert";

  /** A call of the SDK's method of this name, with a message that is a constant. */
  public record Entry(String method, String message) {}

  /** A call, and the instructions that its arguments come from. */
  private record Site(MethodInsnNode call, Frame<SourceValue> frame) {
    Set<AbstractInsnNode> sources(int fromLast) {
      return frame.getStack(frame.getStackSize() - 1 - fromLast).insns;
    }

    /** Each kind of assertion has its name as the last argument but one. */
    Stream<String> names() {
      return sources(1).stream()
          .flatMap(
              source ->
                  source instanceof LdcInsnNode constant && constant.cst instanceof String name
                      ? Stream.of(name)
                      : Stream.empty());
    }
  }

  private AssertionCatalog() {}

  static List<Entry> of(UserCode code, ReachableCode reachable) {
    return sites(code, reachable, SDK).stream()
        .filter(
            site ->
                site.call.desc.endsWith(
                    "Ljava/lang/String;Lcom/fasterxml/jackson/databind/node/ObjectNode;)V"))
        .flatMap(site -> site.names().map(message -> new Entry(site.call.name, message)))
        .toList();
  }

  /** A call of {@code always} with the constant {@code false} is meant never to be reached. */
  static List<String> checks(UserCode code, ReachableCode reachable) {
    return sites(code, reachable, Type.getInternalName(ThisHost.class)).stream()
        .filter(site -> site.call.name.equals("always"))
        .filter(site -> site.sources(0).stream().anyMatch(i -> i.getOpcode() != Opcodes.ICONST_0))
        .flatMap(Site::names)
        .distinct()
        .toList();
  }

  private static List<Site> sites(UserCode code, ReachableCode reachable, String owner) {
    List<Site> sites = new ArrayList<>();
    for (Member member : reachable.methods()) {
      if (reachable.body(member).calls().stream()
          .anyMatch(call -> call.target().owner().equals(owner.replace('/', '.')))) {
        ClassNode type = HostCode.read(code, member.owner()).orElseThrow();
        type.methods.stream()
            .filter(
                method ->
                    method.name.equals(member.name()) && method.desc.equals(member.descriptor()))
            .forEach(method -> addCalls(type, method, owner, sites));
      }
    }
    return sites;
  }

  private static void addCalls(ClassNode type, MethodNode method, String owner, List<Site> sites) {
    Frame<SourceValue>[] frames;
    try {
      frames = new Analyzer<>(new SourceInterpreter()).analyze(type.name, method);
    } catch (AnalyzerException e) {
      // The JVM refuses such a method when a host loads it.
      return;
    }
    for (int i = 0; i < frames.length; i++) {
      Frame<SourceValue> frame = frames[i];
      if (frame != null
          && method.instructions.get(i) instanceof MethodInsnNode call
          && call.owner.equals(owner)) {
        sites.add(new Site(call, frame));
      }
    }
  }
}
