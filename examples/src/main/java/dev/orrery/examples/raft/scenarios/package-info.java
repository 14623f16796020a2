/** The bundled Raft scenarios, and the catalog that lists them. */
@NullMarked
package dev.orrery.examples.raft.scenarios;

import org.jspecify.annotations.NullMarked;
