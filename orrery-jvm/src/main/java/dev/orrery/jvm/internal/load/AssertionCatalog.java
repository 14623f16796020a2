package dev.orrery.jvm.internal.load;

import dev.orrery.internal.util.code.Member;
import dev.orrery.internal.util.code.ReachableCode;
import dev.orrery.internal.util.code.UserCode;
import java.util.ArrayList;
import java.util.List;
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
 * Lists the assertions of Antithesis's SDK in some code, so that one which is never met is known.
 */
public final class AssertionCatalog {
  static final String SDK = "com/antithesis/sdk/Assert";

  /** A call of the SDK's method of this name, with a message that is a constant. */
  public record Entry(String method, String message) {}

  private AssertionCatalog() {}

  static List<Entry> of(UserCode code, ReachableCode reachable) {
    List<Entry> entries = new ArrayList<>();
    for (Member member : reachable.methods()) {
      if (reachable.body(member).calls().stream()
          .anyMatch(call -> call.target().owner().equals(SDK.replace('/', '.')))) {
        ClassNode type = HostCode.read(code, member.owner()).orElseThrow();
        type.methods.stream()
            .filter(
                method ->
                    method.name.equals(member.name()) && method.desc.equals(member.descriptor()))
            .forEach(method -> addCalls(type, method, entries));
      }
    }
    return entries;
  }

  private static void addCalls(ClassNode type, MethodNode method, List<Entry> entries) {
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
          && call.owner.equals(SDK)
          && call.desc.endsWith(
              "Ljava/lang/String;Lcom/fasterxml/jackson/databind/node/ObjectNode;)V")) {
        for (AbstractInsnNode source : frame.getStack(frame.getStackSize() - 2).insns) {
          if (source instanceof LdcInsnNode constant && constant.cst instanceof String message) {
            entries.add(new Entry(call.name, message));
          }
        }
      }
    }
  }
}
