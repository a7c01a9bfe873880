CREATE DATABASE tilefall_engine;
CREATE DATABASE tilefall_economy;
CREATE DATABASE tilefall_progress;
CREATE DATABASE tilefall_analytics;
CREATE DATABASE tilefall_liveops;
