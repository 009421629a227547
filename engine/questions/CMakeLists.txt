target_sources(refrain_engine PRIVATE AnomalyAnswers.cpp AnswerExport.cpp Ask.cpp PatternAnswers.cpp StructureAnswers.cpp)
