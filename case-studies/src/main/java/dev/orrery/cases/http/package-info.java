/** The JDK's own HTTP server and client. */
@NullMarked
package dev.orrery.cases.http;

import org.jspecify.annotations.NullMarked;
