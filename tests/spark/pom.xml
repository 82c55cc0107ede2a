<?xml version="1.0" encoding="UTF-8"?>
<!-- Builds the Spark sample apart from the other modules, so that only those who run it download Spark. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>culvert</groupId>
    <artifactId>culvert-parent</artifactId>
    <version>${revision}</version>
    <relativePath>../../bindings/java</relativePath>
  </parent>
  <artifactId>culvert-spark-build</artifactId>
  <packaging>pom</packaging>

  <modules>
    <module>../../bindings/java/culvert</module>
    <module>../../samples/spark</module>
  </modules>
</project>
