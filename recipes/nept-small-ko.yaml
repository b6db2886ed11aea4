# The Korean model, from its backbone. It never sees a Noun-MWP problem.
architecture: nept
backbone: sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2
encoder_config: {hidden_dropout_prob: 0.0, attention_probs_dropout_prob: 0.0}
# Hangul, single characters, numbers below 100 and units.
keep_tokens: '▁?(?:[가-힣]+|[!-~×÷°℃²³·…‘’“”㉠-㉭①-⑩ᄀ-ᄒ]|[0-9]{2}|0{3}|10{2,3}|[kcm][mgl]|mL|\([가-힣]\))?'
config:
  as_published: false
  language: ko
  operators: END + - * / ^ = VAR TAR arg ord find > floor ceil mod round gcd lcm min max
  constants: >-
    0 0.01 0.1 0.5 1 2 3 3.14 4 5 6 7 8 9 10 11 12 14 20 24 28 30 31 50 60 90 99 100 180 360 365 500 720 999
    1000 3600 10000 1000000 -1 -2 -3 -4 -5
  reuse_results: true
  learn_to_decline: true
  max_text_tokens: 256
  max_numbers: 32
  max_unknowns: 12
  max_steps: 40
  pack_sequences: true
  backend: onnx-int8
  word_skip: 0.5
  track_coverage: true
  rank_from_question: true
  query_loss_weight: 5.0
  asked_loss_weight: 3.0
  decoder_layers: 2
  share_decoder_layers: false
  attention_size: 256
  attention_heads: 4
  feedforward_size: 768
  pointer_size: 128
  pre_norm: true
  sequential_operands: true
  decoder_dropout: 0.05
  program_beams: 6
  beam_margin: 9.0
  # Calibration fits the features named here.
  ranking_weights:
    {text: 1.0, undecided: -1.0, skipped_numbers: 0.0, negative: -2.0, fractional: -0.5, recurring: -0.5, repeated_candidates: -10.0}
  confidence_weights:
    {bias: 0.0, margin: 0.3, text: 0.0, asked: 1.0, noun: 0.0, length: 0.0, skipped_numbers: 0.0, negative: 0.0, recurring: 0.0}
train:
  - {name: mwp-korean, weight: 2}
  - {name: written-numeric-ko}
  - {name: written-noun-curriculum-ko}
  - {name: written-drills-ko, weight: 0.6}
  - {name: written-quiz-ko, weight: 0.6}
  - {name: written-workbook-ko, weight: 0.6}
  - {name: written-noun-ko, weight: 0.6}
  - {name: generated-noun-ko, weight: 0.15}
  - {name: written-beyond-ko, weight: 0.7}
calibration: [{name: mwp-korean, split: calibration}]
dev: [{name: mwp-korean}, {name: written-numeric-ko}, {name: written-noun-curriculum-ko}]
augmentation: {rename_rate: 0.65, renumber_rate: 0.6, reverse_rate: 0.4, restyle_rate: 0.8, cut_rate: 0.01}
epochs: 28
batch_size: 48
encoder_learning_rate: 1.8e-4
frozen_layers: 2
int8_products: true
trainer:
  learning_rate: 5.0e-4
  warmup_steps: 100
  adam_beta2: 0.98
  weight_decay: 0.05
  max_grad_norm: 10.0
  load_best_model_at_end: false
  eval_steps: 2000
  save_steps: 200
  seed: 1
calibrate: true
solved_precision: 0.96
save_half: true
output_dir: runs/nept-small-ko
