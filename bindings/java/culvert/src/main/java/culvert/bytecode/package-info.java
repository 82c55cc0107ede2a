/** The front end of the lambda compiler, which describes bytecode to the core. It is no part of the API. */
package culvert.bytecode;
