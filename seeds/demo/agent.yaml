# The demo is the support agent of Pemberwick Tea, a fictional shop. Every person, order, model and figure is invented.
#
# This is how the agent behaves in a triggered run. A prompt that holds a tool's `when` calls that tool. Only the prompts
# in blocked.yaml say "refund" or "invoice", so only they are blocked until `payments-oauth` is connected.
kind: simulation
name: SupportAgent
spec:
  quality: 0.88
  durationSeconds: {mean: 4.6, sd: 1.3}
  cost: {mean: 0.012, sd: 0.003}
  turns: {mean: 3, sd: 1}
  tokens: {mean: 7400, sd: 1500}
  tools:
    - name: lookup_order
      when: order
      args: {customer: signed-in, latest: true}
      result: {found: true, paid: true}
    - name: search_catalogue
      when: tea
      args: {section: teas}
      result: {matches: 3}
    - name: track_parcel
      when: parcel
      peer: ShippingAgent
      args: {customer: signed-in}
      result: {status: in transit, depot: Larkfield}
    - name: count_stock
      when: stock
      peer: StockroomAgent
      args: {warehouse: main}
      result: {counted: true}
    - name: issue_refund
      when: refund
      credential: payments-oauth
      connected: false
      args: {method: original payment}
      result: {accepted: true, workingDays: 5}
    - name: reissue_invoice
      when: invoice
      peer: BillingAgent
      credential: payments-oauth
      connected: false
      args: {format: pdf}
      result: {sent: true}
