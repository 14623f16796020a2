package dev.orrery.jvm.internal.load;

import dev.orrery.internal.util.code.Member;
import dev.orrery.internal.util.code.MethodBody;
import dev.orrery.internal.util.code.ReachableCode;
import dev.orrery.internal.util.code.UserCode;
import dev.orrery.jvm.internal.patch.Bytecode;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.LookupSwitchInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TableSwitchInsnNode;

/**
 * The code that a method which waits in a call has yet to run, leaving out its exception handlers
 * and the loop that it is in, which it has been through before.
 *
 * @param assertionLine the line of the first assertion ahead, if any
 * @param strings the string constants ahead, among which are the keys that it would publish
 */
public record CodeAhead(boolean inLoop, OptionalInt assertionLine, Set<String> strings) {
  private static final Pattern ASSERTING =
      Pattern.compile(
          "dev\\.orrery\\.ThisHost\\.always|com\\.antithesis\\.sdk\\.Assert\\.always.*"
              + "|java\\.lang\\.AssertionError\\.<init>"
              + "|org\\.(junit|assertj|hamcrest|testng)\\..*\\.(assert\\w*|fail)");

  static Optional<CodeAhead> of(UserCode code, StackTraceElement frame) {
    for (MethodNode method :
        HostCode.read(code, frame.getClassName()).map(type -> type.methods).orElse(List.of())) {
      AbstractInsnNode call =
          method.name.equals(frame.getMethodName())
              ? firstCall(method, frame.getLineNumber())
              : null;
      if (call != null) {
        return Optional.of(after(call, method, code, frame.getClassName()));
      }
    }
    return Optional.empty();
  }

  private static CodeAhead after(
      AbstractInsnNode call, MethodNode method, UserCode code, String owner) {
    Set<AbstractInsnNode> ahead = reachableFrom(call);
    boolean inLoop = ahead.contains(call);
    OptionalInt assertionLine = OptionalInt.empty();
    Set<String> strings = new HashSet<>();
    int line = 0;
    for (AbstractInsnNode instruction : method.instructions) {
      if (instruction instanceof LineNumberNode number) {
        line = number.line;
      } else if (ahead.contains(instruction)
          && instruction instanceof LdcInsnNode constant
          && constant.cst instanceof String text) {
        strings.add(text);
      } else if (assertionLine.isEmpty()
          && ahead.contains(instruction)
          && instruction instanceof MethodInsnNode other
          && !other.equals(call)
          && asserts(other, code, owner)
          && !(inLoop && isPartOfLoop(other, call))) {
        assertionLine = OptionalInt.of(line);
      }
    }
    return new CodeAhead(inLoop, assertionLine, inLoop ? Set.of() : strings);
  }

  /**
   * A failing assertion leaves the loop by its throw, so what counts is the test that leads to it.
   */
  private static boolean isPartOfLoop(MethodInsnNode assertion, AbstractInsnNode call) {
    AbstractInsnNode test = assertion;
    if (assertion.name.equals("<init>")) {
      while (test.getPrevious() != null && !(test instanceof JumpInsnNode)) {
        test = test.getPrevious();
      }
    }
    return reachableFrom(test).contains(call);
  }

  /**
   * An {@code assert} deep in other classes guards those, and is no check that this method makes.
   */
  private static boolean asserts(MethodInsnNode call, UserCode code, String caller) {
    Member target = new Member(call.owner.replace('/', '.'), call.name, call.desc);
    ReachableCode callee = new ReachableCode(code, List.of(target));
    return isAssertion(target)
        || callee.methods().stream()
            .anyMatch(
                method ->
                    callee.body(method).calls().stream()
                        .map(MethodBody.Call::target)
                        .anyMatch(
                            inner ->
                                isAssertion(inner)
                                    && (!inner.name().equals("<init>")
                                        || method.owner().equals(caller))));
  }

  static boolean isAssertion(Member method) {
    return ASSERTING.matcher(method.owner() + "." + method.name()).matches();
  }

  private static @Nullable AbstractInsnNode firstCall(MethodNode method, int wantedLine) {
    int line = 0;
    for (AbstractInsnNode instruction : method.instructions) {
      if (instruction instanceof LineNumberNode number) {
        line = number.line;
      } else if (line == wantedLine && instruction instanceof MethodInsnNode) {
        return instruction;
      }
    }
    return null;
  }

  private static Set<AbstractInsnNode> reachableFrom(AbstractInsnNode start) {
    Set<AbstractInsnNode> reached = new HashSet<>();
    Deque<AbstractInsnNode> next = new ArrayDeque<>(successors(start));
    for (AbstractInsnNode instruction = next.poll();
        instruction != null;
        instruction = next.poll()) {
      if (reached.add(instruction)) {
        next.addAll(successors(instruction));
      }
    }
    return reached;
  }

  private static List<AbstractInsnNode> successors(AbstractInsnNode instruction) {
    List<AbstractInsnNode> next = new ArrayList<>();
    switch (instruction) {
      case JumpInsnNode jump -> next.add(jump.label);
      case TableSwitchInsnNode table -> {
        next.add(table.dflt);
        next.addAll(table.labels);
      }
      case LookupSwitchInsnNode lookup -> {
        next.add(lookup.dflt);
        next.addAll(lookup.labels);
      }
      default -> {}
    }
    int opcode = instruction.getOpcode();
    boolean fallsThrough =
        !Bytecode.returns(instruction)
            && opcode != Opcodes.ATHROW
            && opcode != Opcodes.GOTO
            && opcode != Opcodes.TABLESWITCH
            && opcode != Opcodes.LOOKUPSWITCH;
    if (fallsThrough && instruction.getNext() != null) {
      next.add(instruction.getNext());
    }
    return next;
  }
}
