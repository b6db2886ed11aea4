# The English model, from its backbone. On two CPU processes it takes about 12 hours.
architecture: eptx
backbone: intfloat/e5-small-v2
encoder_config: {hidden_dropout_prob: 0.0, attention_probs_dropout_prob: 0.0}
config:
  as_published: false
  language: en
  operators: END + - * / ^ = VAR TAR arg ord find > floor ceil mod round gcd lcm min max
  constants: >-
    0 0.01 0.05 0.1 0.25 0.5 1 2 3 3.14 4 5 6 7 8 9 10 12 16 24 25 50 60 100 180 360 1000 10000 -1 -2 -3
    11 14 15 20 28 30 31 36 52 90 365 720 1440 1760 2000 3600 5280 1000000
  reuse_results: true
  noun_operators: true
  learn_to_decline: true
  name_steps: true
  max_text_tokens: 320
  max_numbers: 32
  pack_sequences: true
  backend: onnx-int8
  word_skip: 0.5
  track_coverage: true
  rank_from_question: true
  fusion: late
  quantity_layers: 1
  explanation_prompt: vector
  explanation_layers: 2
  decoder_layers: 2
  share_decoder_layers: false
  verifier_layers: 1
  attention_size: 256
  attention_heads: 4
  feedforward_size: 768
  pointer_size: 128
  pre_norm: true
  sequential_operands: true
  decoder_dropout: 0.05
  text_loss_weight: 1.0
  explanations_loss_weight: 0.5
  phrase_loss_weight: 0.3
  asked_loss_weight: 3.0
  query_loss_weight: 5.0
  max_explanation_tokens: 32
  explanation_beams: 1
  block_stutter: true
  distinct_explanations: true
  draft_first: true
  program_beams: 8
  beam_margin: 7.0
  settled_chance: 0.5
  # Calibration fits the features named here. It keeps the ranking's first four weights.
  draft_weights: {verifier: 1.0, text: 0.0, negative: -2.0, fractional: -0.5, recurring: -0.5, repeated_candidates: -5.0}
  ranking_weights:
    {verifier: 1.0, both: 0.3, explanations: 0.35, text: 0.1, negative: -2.0, fractional: -0.5, recurring: -0.5, repeated_candidates: -10.0}
  confidence_weights:
    {bias: 0.0, margin: 0.3, draft_margin: 0.0, verifier: 0.0, text: 0.0, both: 0.0, explanations: 0.0, count: 1.0,
     asked: 1.0, noun: 0.0, length: 0.0, skipped_numbers: 0.0, negative: 0.0, recurring: 0.0}
  edit_weights: {both: 1.0, explanations: 1.0, negative: -0.5, repeated_candidates: -10.0}
processor: {number_template: "{phrase} is {value}.", long_numbers_in_digits: true}
explanation_vocabulary_size: 1400
train:
  - {name: gsm8k, weight: 2}
  - {name: written-multi-step, weight: 0.9}
  - {name: written-curriculum, weight: 1.2}
  - {name: written-algebra, weight: 2, phase2_rate: 0.5}
  - {name: pen, weight: 2.5, phase2_rate: 0.6}
  - {name: written-numeric, weight: 0.6}
  - {name: written-exercises, weight: 0.6}
  - {name: written-stories, weight: 0.6}
  - {name: written-homework, weight: 0.6}
  - {name: generated-numeric, weight: 0.15}
  - {name: written-noun-curriculum-en, weight: 1.5, phase2_rate: 0.7}
  - {name: written-noun-en, phase2_rate: 0.7}
  - {name: written-noun-stories-en, phase2_rate: 0.7}
  - {name: written-noun-questions-en, phase2_rate: 0.7}
  - {name: generated-noun-en, weight: 0.3, phase2_rate: 0.7}
  - {name: written-declined}
  - {name: written-beyond}
verification: [{name: written-verification}]
calibration:
  - {name: gsm8k, split: calibration}
  - {name: pen}
  - {name: written-curriculum}
  - {name: written-numeric}
  - {name: written-algebra}
  - {name: written-noun-en}
  - {name: written-noun-curriculum-en}
  - {name: written-declined}
  - {name: written-beyond}
dev: [{name: gsm8k}, {name: pen}, {name: written-curriculum}]
augmentation:
  phase2_rate: 0.3
  swap_rate: 0.25
  meaning_rate: 0.4
  blur_rate: 0.15
  cut_rate: 0.02
  rename_rate: 0.6
  renumber_rate: 0.5
  reverse_rate: 0.3
  ramble_rate: 0.06
  mistype_rate: 0.1
  step_question_rate: 0.12
epochs: 16
batch_size: 48
encoder_learning_rate: 2.0e-4
frozen_layers: 2
int8_products: true
trainer:
  learning_rate: 6.0e-4
  warmup_steps: 200
  adam_beta2: 0.98
  weight_decay: 0.05
  max_grad_norm: 10.0
  load_best_model_at_end: false
  eval_steps: 2000
  save_steps: 200
  seed: 1
calibrate: true
solved_precision: 0.945
save_half: true
output_dir: runs/eptx-small-en
