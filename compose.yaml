# Neo4j Community on loopback:  NEO4J_PASSWORD=… docker compose up -d
services:
  neo4j:
    image: neo4j:5.26-community
    ports:
      - 127.0.0.1:7687:7687
    environment:
      NEO4J_AUTH: neo4j/${NEO4J_PASSWORD:?set NEO4J_PASSWORD to at least 8 characters}
      NEO4J_server_memory_heap_max__size: 1g
      NEO4J_server_memory_pagecache_size: 512m
      # Otherwise even a read-only query can read the server's files.
      NEO4J_dbms_security_allow__csv__import__from__file__urls: "false"
      NEO4J_dbms_usage__report_enabled: "false"
    volumes:
      - neo4j-data:/data
volumes:
  neo4j-data:
